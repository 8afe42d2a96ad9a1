#include "families/sorting/peers/limit.cuh"
#include "sort_pairs/input.hpp"

namespace ladder {
namespace {

const bool kAdded = add_trials<LimitOfSort<PairsInput>>("limit");

}  // namespace
}  // namespace ladder
