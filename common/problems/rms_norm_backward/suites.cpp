#include "rms_norm_backward/problem.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("rms_norm_backward", backward_suites({"offset", "plain"}));

}  // namespace
}  // namespace ladder
