#include "layer_norm/problem.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("layer_norm", normalising_suites({"offset", "plain"}));

}  // namespace
}  // namespace ladder
