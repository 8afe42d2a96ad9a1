#include "layer_norm_backward/problem.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("layer_norm_backward", backward_suites({"offset", "plain"}));

}  // namespace
}  // namespace ladder
