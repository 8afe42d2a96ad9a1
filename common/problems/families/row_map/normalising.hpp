// What softmax and the norms share.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <string>
#include <vector>

#include "families/row_map/trial.hpp"

namespace ladder {

/// Each of the special inputs is verified at a short and at a long row.
Suites normalising_suites(const std::vector<std::string>& specials);

}  // namespace ladder

#define LADDER_ADD_NORMALISING_STAGE(Problem, ...)                                 \
  namespace {                                                                      \
  const bool kAdded = LADDER_ADD_ROW_VARIANT(Problem, float, __VA_ARGS__) &&       \
                      LADDER_ADD_ROW_VARIANT(Problem, __half, __VA_ARGS__) &&      \
                      LADDER_ADD_ROW_VARIANT(Problem, __nv_bfloat16, __VA_ARGS__); \
  }
