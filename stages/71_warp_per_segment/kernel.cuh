#pragma once

#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>

#include "segment_sum/job.hpp"

namespace {

constexpr unsigned kBlockSize = 128;

// The lanes share a segment, so they read neighbours, and all finish within one trip.
template <typename T>
__global__ void sum_segments(const T* input, const int* offsets, std::size_t segments, T* sums) {
  const std::size_t segment = (std::size_t{blockIdx.x} * kBlockSize + threadIdx.x) / 32;
  const unsigned lane = threadIdx.x % 32;
  if (segment >= segments) return;
  const unsigned start = offsets[segment];
  const unsigned end = offsets[segment + 1];

  T sum{};
  for (unsigned index = start + lane; index < end; index += 32) sum += input[index];
  sum = warpladder::warp_reduce(sum, warpladder::Plus{});
  if (lane == 0) sums[segment] = sum;
}

template <typename T>
void launch(const ladder::SegmentSumJob<T>& job) {
  const unsigned blocks = ladder::blocks_for(job.segments, kBlockSize / 32);
  sum_segments<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.offsets, job.segments,
                                                      job.sums);
}

}  // namespace
