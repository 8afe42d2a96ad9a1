#include "column_recurrence/problem.hpp"
#include "families/row_map/peers/adding_limit.hpp"

namespace {

const bool kAdded = ladder::add_adding_limit<float>(ladder::ColumnRecurrence::kRule);

}  // namespace
