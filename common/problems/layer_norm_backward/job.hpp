// All that a stage of a norm's backward pass sees of the harness.
#pragma once

#include <cstddef>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write the three gradients of a layer norm, on `stream`. For an element, let
/// `z = (input - mean) * inverse_deviation` and `g = output_gradient * weight`. Then
///
///     input_gradient  = (g - mean(g) - z * mean(g * z)) * inverse_deviation   means along its row
///     weight_gradient = sum(output_gradient * z)                              sums down a column
///     bias_gradient   = sum(output_gradient)
///
/// All arrays are on the device, row after row with no gaps. `T` is float or a 16-bit float; work
/// in float.
template <typename T>
struct NormBackwardJob {
  const T* input;
  const T* output_gradient;
  std::size_t rows;
  std::size_t columns;
  /// One for each column. Null means ones.
  const T* weight;
  /// One of each for each row, as the forward pass found them. The second is
  /// `1 / sqrt(variance + epsilon)`, so `epsilon` is only for a kernel that works them out again.
  const float* means;
  const float* inverse_deviations;
  float epsilon;
  T* input_gradient;
  /// One of each for each column. With no rows, they are zeros.
  T* weight_gradient;
  T* bias_gradient;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
