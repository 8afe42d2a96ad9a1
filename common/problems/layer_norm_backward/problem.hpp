#pragma once

#include "families/row_map/norm_backward.hpp"

namespace ladder {

struct LayerNormBackward : NormBackward {
  static std::vector<ArrayRule> arrays(const Workload& workload, Matrix matrix) {
    return norm_backward_arrays(workload, matrix, /*centres=*/true);
  }
  static void reference(const HostValues& arrays, ResultShape shape,
                        const Outputs<Approximate>& results) {
    norm_backward_reference(arrays, shape, /*centres=*/true, results);
  }
  static constexpr RowMap kRule{"layer_norm_backward",
                                2,
                                arrays,
                                nullptr,
                                "input_gradient",
                                Norm::kEpsilon,
                                reference,
                                {{{"weight_gradient"}, {"bias_gradient"}}}};
};

}  // namespace ladder
