#include "cross_entropy/suites.hpp"

namespace ladder {
namespace {

const bool kAdded = add_problem("cross_entropy_backward", cross_entropy_suites());

}  // namespace
}  // namespace ladder
