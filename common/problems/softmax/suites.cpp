#include "softmax/problem.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("softmax", normalising_suites({"far", "masked", "undefined"}));

}  // namespace
}  // namespace ladder
