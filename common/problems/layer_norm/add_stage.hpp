#pragma once

#include "layer_norm/problem.hpp"

#define LADDER_ADD_STAGE(...) LADDER_ADD_NORMALISING_STAGE(LayerNorm, __VA_ARGS__)
