#pragma once

#include "families/row_map/normalising.hpp"
#include "softmax/job.hpp"

namespace ladder {

/// Values lie within 8 of zero. `far`: of 10,000 or of -10,000. `masked`: most are minus infinity,
/// at the start of a row, at its end or all over. `undefined`: rows of only that, or with a NaN.
struct Softmax {
  static std::vector<ArrayRule> arrays(const Workload& workload, Matrix matrix);
  static void reference(const HostValues& arrays, std::size_t row, std::size_t columns,
                        Approximate* result);
  static constexpr RowMap kRule{"softmax", 1, arrays, reference};

  template <typename T>
  static SoftmaxJob<T> job(const RowMapInput<T>& input, T* output, Scratch& scratch,
                           cudaStream_t stream) {
    return {input.array(0), input.matrix.rows, input.matrix.columns, output, scratch, stream};
  }
};

}  // namespace ladder
