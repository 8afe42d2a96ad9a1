// No running totals: the whole block adds up those of all earlier tiles, behind volatile flags.
#pragma once

#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

#include "scan/job.hpp"

constexpr unsigned kTile = 512;

template <typename T>
__global__ void scan_tiles(const T* input, std::size_t count, T* output, unsigned* tickets,
                           volatile unsigned* ready, volatile T* totals) {
  __shared__ unsigned tile;
  __shared__ T carry;
  if (threadIdx.x == 0) tile = atomicAdd(tickets, 1U);
  __syncthreads();
  const std::size_t at = std::size_t{tile} * kTile + threadIdx.x;
  const T sum = warpladder::block_scan<kTile>(at < count ? input[at] : T{}, warpladder::Plus{});
  if (threadIdx.x == kTile - 1) {
    totals[tile] = sum;
    __threadfence();
    ready[tile] = 1;
  }
  T part{};
  for (unsigned earlier = threadIdx.x; earlier < tile; earlier += kTile) {
    while (ready[earlier] == 0) continue;
    __threadfence();
    part += totals[earlier];
  }
  part = warpladder::block_scan<kTile>(part, warpladder::Plus{});
  if (threadIdx.x == kTile - 1) carry = part;
  __syncthreads();
  if (at < count) output[at] = carry + sum;
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.columns, kTile);
  auto* words = job.scratch.template take<unsigned>(1 + tiles);
  T* totals = job.scratch.template take<T>(tiles);
  cudaMemsetAsync(words, 0, (1 + tiles) * sizeof(unsigned), job.stream);
  scan_tiles<<<tiles, kTile, 0, job.stream>>>(job.input, job.columns, job.output, words, words + 1,
                                              totals);
}
