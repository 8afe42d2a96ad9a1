// Right, but a thread walks a whole segment, however long it is.
#pragma once

#include "segment_scan/job.hpp"

namespace {

template <typename T>
__global__ void scan_segments(const T* input, const int* offsets, std::size_t segments, T* output) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t segment = blockIdx.x * blockDim.x + threadIdx.x; segment < segments;
       segment += threads) {
    const int end = offsets[segment + 1];
    T sum{};
    for (int index = offsets[segment]; index < end; ++index) output[index] = sum += input[index];
  }
}

template <typename T>
void launch(const ladder::SegmentScanJob<T>& job) {
  scan_segments<<<16, 64, 0, job.stream>>>(job.input, job.offsets, job.segments, job.output);
}

}  // namespace
