#pragma once

#include <algorithm>
#include <cstdint>
#include <warpladder/block_reduce.cuh>

#include "threshold/job.hpp"

namespace {

constexpr unsigned kBlockSize = 512;
constexpr unsigned kLoads = 16;
constexpr unsigned kTile = kLoads * kBlockSize;

// The hits lie in [first, end). With none, `first` is SIZE_MAX and `end` is 0.
struct Range {
  unsigned long long first;
  unsigned long long end;
};

struct Widen {
  __device__ Range operator()(Range left, Range right) const {
    return {min(left.first, right.first), max(left.end, right.end)};
  }
};

struct Search {
  Range range;
  unsigned taken;       // by both ends together, so that they stop where they meet
  unsigned tickets[2];  // from the front, and from the back
  unsigned closed[2];
};

__global__ void clear(Search* search) { *search = {{SIZE_MAX, 0}, 0, {0, 0}, {0, 0}}; }

// The next tile from an end that is still open, or `tiles` if there is none.
__device__ unsigned take_tile(Search* search, unsigned tiles, unsigned& end) {
  const volatile unsigned* closed = search->closed;
  if (closed[end] != 0) end = 1 - end;
  if (closed[end] != 0 || atomicAdd(&search->taken, 1U) >= tiles) return tiles;
  const unsigned ticket = atomicAdd(&search->tickets[end], 1U);
  return end == 0 ? ticket : tiles - 1 - ticket;
}

// A block takes tile after tile from its end. A tile that it has taken, it always searches.
template <typename T>
__global__ void find_hits(const T* input, std::size_t count, T threshold, unsigned tiles,
                          Search* search) {
  __shared__ unsigned tile;
  for (unsigned end = blockIdx.x % 2;;) {
    if (threadIdx.x == 0) tile = take_tile(search, tiles, end);
    __syncthreads();
    if (tile == tiles) return;

    // Most tiles hold no hit, so ask whether there is any before asking where.
    const std::size_t first = std::size_t{tile} * kTile + threadIdx.x;
    T values[kLoads];
    for (unsigned load = 0; load < kLoads; ++load) {
      values[load] = first + load * kBlockSize < count ? input[first + load * kBlockSize] : NAN;
    }
    int hits = 0;  // a bit for each load
    for (unsigned load = 0; load < kLoads; ++load) {
      hits |= int{values[load] >= threshold} << load;
    }
    if (__syncthreads_or(hits != 0) == 0) continue;

    Range range{SIZE_MAX, 0};
    if (hits != 0) {
      range = {first + (__ffs(hits) - 1) * kBlockSize, first + (31 - __clz(hits)) * kBlockSize + 1};
    }
    range = warpladder::block_reduce<kBlockSize>(range, Widen{});
    if (threadIdx.x == 0 && range.end > 0) {
      atomicMin(&search->range.first, range.first);
      atomicMax(&search->range.end, range.end);
      atomicExch(&search->closed[end], 1U);
    }
    __syncthreads();
  }
}

__global__ void to_bounds(const Range* range, warpladder::Bounds* result) {
  *result = {range->end > 0, range->first, range->end - 1};
}

template <typename T>
void launch(const ladder::ThresholdJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.count, kTile);
  const unsigned blocks = std::min(tiles, ladder::blocks_that_fit(kBlockSize));
  auto* search = job.scratch.template take<Search>(1);
  clear<<<1, 1, 0, job.stream>>>(search);
  find_hits<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, job.threshold, tiles,
                                                   search);
  to_bounds<<<1, 1, 0, job.stream>>>(&search->range, job.result);
}

}  // namespace
