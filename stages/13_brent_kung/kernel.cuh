#pragma once

#include "scan/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

// Up: a tree leaves the totals of 2, 4, 8... values. Down: each total completes the half after it.
template <typename T>
__device__ T scan_block(T value) {
  __shared__ T sums[kBlockSize];
  const unsigned thread = threadIdx.x;
  sums[thread] = value;
  __syncthreads();

  for (unsigned stride = 1; stride < kBlockSize; stride *= 2) {
    const unsigned slot = 2 * stride * (thread + 1) - 1;
    if (slot < kBlockSize) sums[slot] += sums[slot - stride];
    __syncthreads();
  }
  for (unsigned stride = kBlockSize / 4; stride > 0; stride /= 2) {
    const unsigned slot = 2 * stride * thread + stride - 1;
    if (thread > 0 && slot < kBlockSize) sums[slot] += sums[slot - stride];
    __syncthreads();
  }
  return sums[thread];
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
