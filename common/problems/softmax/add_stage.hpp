#pragma once

#include "softmax/problem.hpp"

#define LADDER_ADD_STAGE(...) LADDER_ADD_NORMALISING_STAGE(Softmax, __VA_ARGS__)
