#include "column_recurrence_backward/problem.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("column_recurrence_backward", column_recurrence_suites());

}  // namespace
}  // namespace ladder
