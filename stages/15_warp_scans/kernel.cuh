#pragma once

#include "scan/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

// Kogge-Stone in registers: the lanes of a shuffle all read before any of them adds.
template <typename T>
__device__ T scan_lanes(T value) {
#pragma unroll
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const T below = __shfl_up_sync(0xffffffffU, value, distance);
    if (threadIdx.x % 32 >= distance) value += below;
  }
  return value;
}

// The grid's plan again, in small: scan each warp, scan the warps' totals, and add the carries.
template <typename T>
__device__ T scan_block(T value) {
  constexpr unsigned kWarps = kBlockSize / 32;
  __shared__ T totals[kWarps];
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  value = scan_lanes(value);
  if (lane == 31) totals[warp] = value;
  __syncthreads();

  if (warp == 0) {
    const T running_total = scan_lanes(lane < kWarps ? totals[lane] : T{});
    if (lane < kWarps) totals[lane] = running_total;
  }
  __syncthreads();
  return warp > 0 ? totals[warp - 1] + value : value;
}

template <typename T>
__global__ void scan_tiles(const T* input, std::size_t count, T* output, T* totals) {
  const std::size_t index = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x;
  const T sum = scan_block(index < count ? input[index] : T{});
  if (index < count) output[index] = sum;
  if (threadIdx.x == kBlockSize - 1) totals[blockIdx.x] = sum;
}

// A tile's carry is the running total up to the tile before it. The first tile has none.
template <typename T>
__global__ void add_carries(const T* running_totals, std::size_t count, T* output) {
  const std::size_t index = std::size_t{blockIdx.x + 1} * kBlockSize + threadIdx.x;
  if (index < count) output[index] += running_totals[blockIdx.x];
}

// The tiles' totals are a shorter array, which is scanned in the same way.
template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.columns, kBlockSize);
  T* totals = job.scratch.template take<T>(tiles);
  scan_tiles<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.columns, job.output, totals);
  if (tiles == 1) return;
  launch(job.in_place(totals, tiles));
  add_carries<<<tiles - 1, kBlockSize, 0, job.stream>>>(totals, job.columns, job.output);
}

}  // namespace
