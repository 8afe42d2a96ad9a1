#pragma once

#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>

#include "segment_sum/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;
constexpr unsigned kPerThread = 15;  // odd, so the lanes' pieces start in 32 different banks
constexpr unsigned kTile = kBlockSize * kPerThread;

// The last segment from `low` to `high` that starts at or before `index`. That skips empty ones.
__device__ inline unsigned segment_of(unsigned index, const int* offsets, unsigned low,
                                      unsigned high) {
  while (low < high) {
    const unsigned middle = high - (high - low) / 2;
    if (static_cast<unsigned>(offsets[middle]) <= index) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

// The long search is made once for each tile. Its threads then search only the tile's segments.
__global__ void find_firsts(const int* offsets, unsigned segments, unsigned tiles,
                            unsigned* firsts) {
  const unsigned tile = blockIdx.x * kBlockSize + threadIdx.x;
  if (tile <= tiles) firsts[tile] = segment_of(tile * kTile, offsets, 0, segments - 1);
}

// Every thread adds up as many elements as any other, whichever segments they are in.
template <typename T>
__global__ void sum_tiles(const T* input, std::size_t count, const int* offsets,
                          const unsigned* firsts, T* sums) {
  __shared__ T values[kTile];
  const unsigned base = blockIdx.x * kTile;
#pragma unroll
  for (unsigned load = 0; load < kPerThread; ++load) {
    const unsigned slot = load * kBlockSize + threadIdx.x;
    values[slot] = base + slot < count ? input[base + slot] : T{};
  }
  const unsigned first = base + threadIdx.x * kPerThread;
  unsigned segment = segment_of(first, offsets, firsts[blockIdx.x], firsts[blockIdx.x + 1]);
  unsigned end = offsets[segment + 1];
  __syncthreads();

  T sum{};
#pragma unroll
  for (unsigned item = 0; item < kPerThread; ++item) {
    if (first + item == end && end < count) {
      atomicAdd(&sums[segment], sum);
      sum = T{};
      while (first + item == end) end = offsets[++segment + 1];
    }
    sum += values[threadIdx.x * kPerThread + item];
  }

  // Inside a long segment, all the lanes would queue at one address. So they add up first.
  if (__all_sync(0xffffffffU, segment == __shfl_sync(0xffffffffU, segment, 0))) {
    sum = warpladder::warp_reduce(sum, warpladder::Plus{});
    if (threadIdx.x % 32 > 0) return;
  }
  atomicAdd(&sums[segment], sum);
}

template <typename T>
void launch(const ladder::SegmentSumJob<T>& job) {
  cudaMemsetAsync(job.sums, 0, job.segments * sizeof(T), job.stream);
  if (job.count == 0) return;
  const unsigned tiles = ladder::blocks_for(job.count, kTile);
  auto* firsts = job.scratch.template take<unsigned>(tiles + 1);
  find_firsts<<<ladder::blocks_for(tiles + 1, kBlockSize), kBlockSize, 0, job.stream>>>(
      job.offsets, static_cast<unsigned>(job.segments), tiles, firsts);
  sum_tiles<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.count, job.offsets, firsts,
                                                  job.sums);
}

}  // namespace
