// All that a stage of the recurrence ladder sees of the harness.
#pragma once

#include <cstddef>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write `h[i] = a[i] * h[i - 1] + b[i]` along each row, on `stream`. All arrays are on the device,
/// row after row with no gaps.
template <typename T>
struct RecurrenceJob {
  const T* a;
  const T* b;
  std::size_t rows;
  std::size_t columns;
  /// For each row, the value before its first step. Null means zeros.
  const T* starts;
  T* h;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
