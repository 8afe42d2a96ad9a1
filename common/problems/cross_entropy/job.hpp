// All that a stage of the cross-entropy sees of the harness.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

inline constexpr std::int64_t kIgnoredClass = -100;

/// Write each row's loss to `losses`, on `stream`: minus the logarithm of the softmax of the row,
/// at the column that `classes` names for it. The arrays are on the device, and `scores` has row
/// after row with no gaps. `T` is float or bfloat16; work in float.
///
/// A row whose class is kIgnoredClass has a loss of 0. Any other class that is no column gives NaN,
/// and so does a row of only minus infinity, or with a NaN.
template <typename T>
struct CrossEntropyJob {
  using Output = float;

  const T* scores;
  const std::int64_t* classes;
  std::size_t rows;
  std::size_t columns;
  float* losses;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
