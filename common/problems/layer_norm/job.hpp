// All that a stage of a norm sees of the harness.
#pragma once

#include <cstddef>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// For layer_norm: write `(x - mean) / sqrt(variance + epsilon) * weight + bias` for each element
/// to `output`, on `stream`. The mean and the variance are its row's, and both divide by `columns`.
/// All arrays are on the device, row after row with no gaps. `T` is float or a 16-bit float; work
/// in float.
template <typename T>
struct NormJob {
  const T* input;
  std::size_t rows;
  std::size_t columns;
  /// One for each column. Either may be null.
  const T* weight;
  const T* bias;
  float epsilon;
  T* output;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
