// All that a stage of the segment scan's ladder sees of the harness.
#pragma once

#include <cstddef>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write to `output[i]` the sum from the start of its segment up to `input[i]`, on `stream`.
///
/// Segment s runs from `input[offsets[s]]` to just before `input[offsets[s + 1]]`. So there are
/// `segments + 1` offsets. They start at 0, never fall, and end at `count`. All three pointers are
/// on the device.
template <typename T>
struct SegmentScanJob {
  using Output = T;

  const T* input;
  std::size_t count;
  const int* offsets;
  std::size_t segments;
  T* output;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
