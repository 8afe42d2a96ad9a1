#include "families/row_map/peers/copy_limit.hpp"
#include "rms_norm/problem.hpp"

namespace {

const bool kAdded = ladder::add_copy_limit(ladder::RmsNorm::kRule);

}  // namespace
