#pragma once

#include "layer_norm_backward/problem.hpp"

#define LADDER_ADD_STAGE(...) LADDER_ADD_BACKWARD_STAGE(LayerNormBackward, __VA_ARGS__)
