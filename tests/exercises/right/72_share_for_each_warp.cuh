// No shared memory: the elements are split evenly among the warps, and not among their lanes.
#pragma once

#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>

#include "segment_sum/job.hpp"

namespace {

constexpr unsigned kLoads = 32;

// The lanes take the segments that their elements touch one after the other, all together.
template <typename T>
__global__ void sum_shares(const T* input, std::size_t count, const int* offsets, int segments,
                           T* sums) {
  const std::size_t first = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / 32 * 32 * kLoads;
  if (first >= count) return;
  const std::size_t last = min(first + 32 * kLoads, count);
  int segment = 0;
  for (int high = segments; high - segment > 1;) {
    const int middle = segment + (high - segment) / 2;
    (static_cast<std::size_t>(offsets[middle]) <= first ? segment : high) = middle;
  }
  for (std::size_t start = first; start < last; ++segment) {
    const std::size_t end = min(static_cast<std::size_t>(offsets[segment + 1]), last);
    T sum{};
    for (std::size_t at = start + threadIdx.x % 32; at < end; at += 32) sum += input[at];
    if (start == end) continue;
    sum = warpladder::warp_reduce(sum, warpladder::Plus{});
    if (threadIdx.x % 32 == 0) atomicAdd(&sums[segment], sum);
    start = end;
  }
}

template <typename T>
void launch(const ladder::SegmentSumJob<T>& job) {
  cudaMemsetAsync(job.sums, 0, job.segments * sizeof(T), job.stream);
  sum_shares<<<ladder::blocks_for(job.count, 128 * kLoads), 128, 0, job.stream>>>(
      job.input, job.count, job.offsets, static_cast<int>(job.segments), job.sums);
}

}  // namespace
