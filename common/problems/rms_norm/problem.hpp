#pragma once

#include "families/row_map/norm.hpp"

namespace ladder {

struct RmsNorm : Norm {
  /// With no bias, as PyTorch has it.
  static std::vector<ArrayRule> arrays(const Workload& workload, Matrix matrix) {
    std::vector<ArrayRule> rules = norm_arrays(workload, matrix);
    rules.back().count = 0;
    return rules;
  }
  static void reference(const HostValues& arrays, std::size_t row, std::size_t columns,
                        Approximate* result) {
    norm_reference(arrays, row, columns, /*centres=*/false, result);
  }
  static constexpr RowMap kRule{"rms_norm", 1, arrays, reference, "output", kEpsilon};
};

}  // namespace ladder
