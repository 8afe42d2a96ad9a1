#pragma once

#include "segment_sum/job.hpp"

namespace {

constexpr unsigned kBlockSize = 128;

// A segment's sum depends on no other, so each gets a thread, however long it is.
template <typename T>
__global__ void sum_segments(const T* input, const int* offsets, std::size_t segments, T* sums) {
  const std::size_t segment = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x;
  if (segment >= segments) return;
  const unsigned start = offsets[segment];
  const unsigned end = offsets[segment + 1];

  T sum{};
  for (unsigned index = start; index < end; ++index) sum += input[index];
  sums[segment] = sum;
}

template <typename T>
void launch(const ladder::SegmentSumJob<T>& job) {
  const unsigned blocks = ladder::blocks_for(job.segments, kBlockSize);
  sum_segments<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.offsets, job.segments,
                                                      job.sums);
}

}  // namespace
