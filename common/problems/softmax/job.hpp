// All that a stage of the softmax ladder sees of the harness.
#pragma once

#include <cstddef>

#include "device/clusters.hpp"
#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write `exp(x - max) / sum` for each element to `output`, on `stream`, where the maximum and the
/// sum are its row's. Both are on the device, row after row with no gaps. `T` is float or a 16-bit
/// float; work in float. A row of only minus infinity, or with a NaN, becomes all NaN.
template <typename T>
struct SoftmaxJob {
  const T* input;
  std::size_t rows;
  std::size_t columns;
  T* output;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
