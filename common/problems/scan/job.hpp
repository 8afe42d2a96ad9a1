// All that a stage of the scan chapter sees of the harness.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "runtime.hpp"
#include "scan/input_texture.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write the running sums of `input` to `output`, on `stream`. Both are on the device, row after
/// row with no gaps. A flat array is one row.
template <typename T, typename Sum = T>
struct ScanJob {
  const T* input;
  std::size_t rows;
  std::size_t columns;
  Sum* output;
  Scratch& scratch;
  InputTexture& texture;
  cudaStream_t stream;
  /// How many such matrices follow one another. A stage is only ever given one.
  std::size_t batch = 1;

  /// Whether every row of the input and the output starts and ends on a 16-byte boundary.
  [[nodiscard]] bool rows_are_whole_vectors() const {
    const auto starts =
        reinterpret_cast<std::uintptr_t>(input) | reinterpret_cast<std::uintptr_t>(output);
    return (starts | columns * sizeof(T)) % 16 == 0;
  }

  /// The job of scanning another flat array, such as the tiles' totals, where it lies.
  [[nodiscard]] ScanJob in_place(T* array, std::size_t count) const {
    return {array, 1, count, array, scratch, texture, stream};
  }
};

}  // namespace ladder
