// All that a stage of the segment sum's ladder sees of the harness.
#pragma once

#include <cstddef>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write the total of each segment to `sums`, on `stream`. An empty segment's is 0.
///
/// Segment s runs from `input[offsets[s]]` to just before `input[offsets[s + 1]]`. So there are
/// `segments + 1` offsets. They start at 0, never fall, and end at `count`. All three pointers are
/// on the device.
template <typename T>
struct SegmentSumJob {
  using Output = T;

  const T* input;
  std::size_t count;
  const int* offsets;
  std::size_t segments;
  T* sums;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
