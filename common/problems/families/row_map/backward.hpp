// What the backward passes of softmax and the norms share.
#pragma once

#include <string>
#include <vector>

#include "families/row_map/normalising.hpp"

namespace ladder {

/// The special inputs are only verified.
Suites backward_suites(const std::vector<std::string>& specials);

/// Between -1 and 1, plus a shift that differs from row to row, so that a row's sum is not small.
double output_gradient_at(std::size_t index, std::size_t columns);

}  // namespace ladder

#define LADDER_ADD_BACKWARD_STAGE(Problem, ...)                                    \
  namespace {                                                                      \
  const bool kAdded = LADDER_ADD_ROW_VARIANT(Problem, float, __VA_ARGS__) &&       \
                      LADDER_ADD_ROW_VARIANT(Problem, __nv_bfloat16, __VA_ARGS__); \
  }
