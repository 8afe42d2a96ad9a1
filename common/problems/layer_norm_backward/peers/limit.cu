#include "families/row_map/peers/adding_limit.hpp"
#include "layer_norm_backward/problem.hpp"

namespace {

const bool kAdded = ladder::add_adding_limit<__nv_bfloat16>(ladder::LayerNormBackward::kRule);

}  // namespace
