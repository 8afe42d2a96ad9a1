#pragma once

#include "families/row_map/norm.hpp"

namespace ladder {

struct LayerNorm : Norm {
  static void reference(const HostValues& arrays, std::size_t row, std::size_t columns,
                        Approximate* result) {
    norm_reference(arrays, row, columns, /*centres=*/true, result);
  }
  static constexpr RowMap kRule{"layer_norm", 1, norm_arrays, reference, "output", kEpsilon};
};

}  // namespace ladder
