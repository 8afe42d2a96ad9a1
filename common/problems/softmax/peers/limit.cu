#include "families/row_map/peers/copy_limit.hpp"
#include "softmax/problem.hpp"

namespace {

const bool kAdded = ladder::add_copy_limit(ladder::Softmax::kRule);

}  // namespace
