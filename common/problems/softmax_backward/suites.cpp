#include "softmax_backward/problem.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("softmax_backward", backward_suites({"masked"}));

}  // namespace
}  // namespace ladder
