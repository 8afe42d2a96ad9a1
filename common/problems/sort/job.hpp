// All that a stage of the sort ladder sees of the harness.
#pragma once

#include <cstddef>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write the keys of `input` to `output`, smallest first, on `stream`. Both are on the device, and
/// they do not overlap. A stage's keys are `unsigned`, and it gets at most a billion of them.
template <typename T>
struct SortJob {
  using Output = T;

  const T* input;
  std::size_t count;
  /// Only this many of a key's low bits can be set, so the rest need no pass. It is a multiple of
  /// 8, and all of a key's bits wherever a sort is timed.
  unsigned bits;
  T* output;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
