// Blocks that stay and take ticket after ticket. A tile's state is apart from its totals.
#pragma once

#include <cuda/atomic>
#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

#include "scan/job.hpp"

constexpr unsigned kTile = 128;

template <typename T>
struct Tile {
  unsigned state;
  T totals[2];  ///< its own, and the running one
};

template <typename T>
__device__ void publish(Tile<T>& tile, unsigned which, T total) {
  tile.totals[which] = total;
  cuda::atomic_ref<unsigned, cuda::thread_scope_device>(tile.state)
      .store(which + 1, cuda::memory_order_release);
}

template <typename T>
__device__ T look_back(Tile<T>* tiles, unsigned own, T total) {
  publish(tiles[own], 0, total);
  T carry{};
  for (unsigned state = 0, at = own; state != 2 && at-- > 0;) {
    const cuda::atomic_ref<unsigned, cuda::thread_scope_device> flag(tiles[at].state);
    do {
      state = flag.load(cuda::memory_order_acquire);
    } while (state == 0);
    carry += tiles[at].totals[state - 1];
  }
  publish(tiles[own], 1, carry + total);
  return carry;
}

template <typename T>
__global__ void scan_tiles(const T* input, std::size_t count, T* output, Tile<T>* tiles) {
  __shared__ unsigned ticket;
  __shared__ T carry;
  for (;;) {
    if (threadIdx.x == 0) ticket = atomicAdd(&tiles[0].state, 1U);
    __syncthreads();
    const std::size_t at = std::size_t{ticket} * kTile + threadIdx.x;
    if (at - threadIdx.x >= count) return;
    const T sum = warpladder::block_scan<kTile>(at < count ? input[at] : T{}, warpladder::Plus{});
    if (threadIdx.x == kTile - 1) carry = look_back(tiles + 1, ticket, sum);
    __syncthreads();
    if (at < count) output[at] = carry + sum;
  }
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned count = 1 + ladder::blocks_for(job.columns, kTile);
  auto* tiles = job.scratch.template take<Tile<T>>(count);
  cudaMemsetAsync(tiles, 0, count * sizeof(*tiles), job.stream);
  scan_tiles<<<16, kTile, 0, job.stream>>>(job.input, job.columns, job.output, tiles);
}
