#pragma once

#include "families/row_map/norm_backward.hpp"

namespace ladder {

/// With no bias, as PyTorch has it. Its job has no statistics either.
struct RmsNormBackward : NormBackward {
  static std::vector<ArrayRule> arrays(const Workload& workload, Matrix matrix) {
    return norm_backward_arrays(workload, matrix, /*centres=*/false);
  }
  static void reference(const HostValues& arrays, ResultShape shape,
                        const Outputs<Approximate>& results) {
    norm_backward_reference(arrays, shape, /*centres=*/false, results);
  }
  static constexpr RowMap kRule{
      "rms_norm_backward",    2, arrays, nullptr, "input_gradient", Norm::kEpsilon, reference,
      {{{"weight_gradient"}}}};
};

}  // namespace ladder
