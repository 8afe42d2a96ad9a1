#include "families/row_map/peers/adding_limit.hpp"
#include "recurrence/problem.hpp"

namespace {

const bool kAdded = ladder::add_adding_limit<float>(ladder::Recurrence::kRule);

}  // namespace
