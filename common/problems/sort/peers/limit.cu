#include "families/sorting/peers/limit.cuh"
#include "sort/input.hpp"

namespace ladder {
namespace {

template <typename T>
using Limit = LimitOfSort<SortInput<T>>;

const bool kAdded = add_trials<Limit<std::uint32_t>, Limit<std::uint64_t>, Limit<float>>("limit");

}  // namespace
}  // namespace ladder
