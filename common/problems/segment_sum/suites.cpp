#include "families/segments/suites.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("segment_sum", segment_suites());

}  // namespace
}  // namespace ladder
