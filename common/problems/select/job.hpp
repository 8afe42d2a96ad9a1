// All that a stage of the select ladder sees of the harness.
#pragma once

#include <cstddef>

#include "runtime.hpp"
#include "scratch.hpp"

namespace ladder {

/// Write each `input[i] >= level` to `output`, in their order and with no gaps, and their number to
/// `*kept`, on `stream`. Write nothing past them. All three pointers are on the device.
template <typename T>
struct SelectJob {
  const T* input;
  std::size_t count;
  T level;
  T* output;
  std::size_t* kept;
  Scratch& scratch;
  cudaStream_t stream;
};

}  // namespace ladder
