#include "column_recurrence_backward/problem.hpp"
#include "families/row_map/peers/adding_limit.hpp"

namespace {

const bool kAdded = ladder::add_adding_limit<float, 3, 2>(ladder::ColumnRecurrenceBackward::kRule);

}  // namespace
