#include "rms_norm/problem.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("rms_norm", normalising_suites({"offset", "plain"}));

}  // namespace
}  // namespace ladder
