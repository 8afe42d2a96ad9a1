// Every thread of a block looks at one earlier tile, and the states are read by atomics.
#pragma once

#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

#include "scan/job.hpp"

constexpr int kTile = 256;
enum : unsigned { kNothing, kOwn, kRunning };

template <typename T>
struct Tile {
  unsigned state;
  T totals[2];
};

template <typename T>
__device__ void publish(Tile<T>& tile, unsigned state, T total) {
  tile.totals[state - kOwn] = total;
  __threadfence();
  atomicExch(&tile.state, state);
}

template <typename T>
__global__ void scan_tiles(const T* input, std::size_t count, T* output, Tile<T>* tiles) {
  __shared__ int own, nearest;
  __shared__ T carry;
  const int thread = threadIdx.x;
  if (thread == 0) own = atomicAdd(&tiles[0].state, 1U);
  if (thread == 0) carry = T{};
  __syncthreads();
  ++tiles;
  const std::size_t at = std::size_t(own) * kTile + thread;
  const T sum = warpladder::block_scan<kTile>(at < count ? input[at] : T{}, warpladder::Plus{});
  if (thread == kTile - 1) publish(tiles[own], kOwn, sum);

  for (int other = own - 1 - thread, stop = kTile; stop == kTile; other -= kTile) {
    if (thread == 0) nearest = kTile;
    __syncthreads();
    unsigned state = other < 0 ? kRunning : kNothing;
    while (state == kNothing) state = atomicAdd(&tiles[other].state, 0U);
    __threadfence();
    if (state == kRunning) atomicMin(&nearest, thread);
    __syncthreads();
    stop = nearest;
    T part = other >= 0 && thread <= stop ? tiles[other].totals[state - kOwn] : T{};
    part = warpladder::block_scan<kTile>(part, warpladder::Plus{});
    if (thread == kTile - 1) carry += part;
    __syncthreads();
  }
  if (thread == kTile - 1) publish(tiles[own], kRunning, carry + sum);
  if (at < count) output[at] = carry + sum;
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned count = ladder::blocks_for(job.columns, kTile);
  auto* tiles = job.scratch.template take<Tile<T>>(1 + count);
  cudaMemsetAsync(tiles, 0, (1 + count) * sizeof(*tiles), job.stream);
  scan_tiles<<<count, kTile, 0, job.stream>>>(job.input, job.columns, job.output, tiles);
}
