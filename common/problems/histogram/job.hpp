// All that a stage of the histogram ladder sees of the harness.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write how often each of the 256 values occurs in `input` to `counts`, on `stream`. Both are on
/// the device. A stage is only ever given bytes.
template <typename T>
struct HistogramJob {
  using Output = unsigned long long;

  const T* input;
  std::size_t count;
  unsigned long long* counts;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
