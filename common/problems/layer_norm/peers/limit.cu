#include "families/row_map/peers/copy_limit.hpp"
#include "layer_norm/problem.hpp"

namespace {

const bool kAdded = ladder::add_copy_limit(ladder::LayerNorm::kRule);

}  // namespace
