// Blelloch's form: two elements for each thread, and an exclusive scan on the way down.
#pragma once

#include "scan/job.hpp"

constexpr unsigned kThreads = 128;
constexpr unsigned kTile = 2 * kThreads;

__device__ inline unsigned place(unsigned slot) { return slot; }

template <typename T>
__global__ void scan_tiles(const T* input, std::size_t count, T* output, T* totals) {
  __shared__ T tree[2 * kTile];
  const std::size_t first = std::size_t{blockIdx.x} * kTile;
  for (unsigned slot = threadIdx.x; slot < kTile; slot += kThreads) {
    tree[place(slot)] = first + slot < count ? input[first + slot] : T{};
  }
  for (unsigned stride = 1; stride < kTile; stride *= 2) {
    __syncthreads();
    const unsigned right = 2 * stride * (threadIdx.x + 1) - 1;
    if (right < kTile) tree[place(right)] += tree[place(right - stride)];
  }
  if (threadIdx.x == 0) {
    totals[blockIdx.x] = tree[place(kTile)] = tree[place(kTile - 1)];
    tree[place(kTile - 1)] = T{};
  }
  for (unsigned stride = kThreads; stride > 0; stride /= 2) {
    const unsigned right = 2 * stride * (threadIdx.x + 1) - 1;
    if (right < kTile) {
      const T left = tree[place(right - stride)];
      tree[place(right - stride)] = tree[place(right)];
      tree[place(right)] += left;
    }
    __syncthreads();
  }
  for (unsigned slot = threadIdx.x; slot < kTile && first + slot < count; slot += kThreads) {
    output[first + slot] = tree[place(slot + 1)];
  }
}

template <typename T>
__global__ void add_carries(const T* totals, std::size_t count, T* output) {
  const std::size_t index = std::size_t{blockIdx.x} * kTile + threadIdx.x;
  if (blockIdx.x > 0 && index < count) output[index] += totals[blockIdx.x - 1];
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.columns, kTile);
  T* totals = job.scratch.template take<T>(tiles);
  scan_tiles<<<tiles, kThreads, 0, job.stream>>>(job.input, job.columns, job.output, totals);
  if (tiles == 1) return;
  launch(job.in_place(totals, tiles));
  add_carries<<<tiles, kTile, 0, job.stream>>>(totals, job.columns, job.output);
}
