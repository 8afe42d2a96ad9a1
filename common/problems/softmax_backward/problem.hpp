#pragma once

#include "families/row_map/backward.hpp"

namespace ladder {

/// `input_gradient = shares * (output_gradient - sum(shares * output_gradient))`, with the sum
/// taken along each row.
template <typename T>
struct SoftmaxBackwardJob {
  const T* shares;
  const T* output_gradient;
  std::size_t rows;
  std::size_t columns;
  T* input_gradient;
  Scratch& scratch;
  cudaStream_t stream;
};

/// A row's shares add up to about 1. `masked`: half of them are zero.
struct SoftmaxBackward {
  static std::vector<ArrayRule> arrays(const Workload& workload, Matrix matrix);
  static void reference(const HostValues& arrays, std::size_t row, std::size_t columns,
                        Approximate* result);
  static constexpr RowMap kRule{"softmax_backward", 2, arrays, reference, "input_gradient"};

  template <typename T>
  static SoftmaxBackwardJob<T> job(const RowMapInput<T>& input, T* output, Scratch& scratch,
                                   cudaStream_t stream) {
    return {input.array(0), input.array(1), input.matrix.rows, input.matrix.columns, output,
            scratch,        stream};
  }
};

}  // namespace ladder
