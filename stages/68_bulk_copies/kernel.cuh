#pragma once

#include <cooperative_groups.h>

#include <cstring>
#include <cuda/barrier>
#include <warpladder/block_reduce.cuh>
#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

#include "device/shared_memory.hpp"
#include "scan/job.hpp"

namespace {

using warpladder::block_reduce, warpladder::Plus;
using Word = unsigned long long;  // a total and its flag share one, so they arrive together
using Barrier = cuda::barrier<cuda::thread_scope_block>;
constexpr unsigned kBlockSize = 256;
constexpr unsigned kBlocksEach = 2;  // on each multiprocessor
constexpr unsigned kPerThread = 27;  // odd, so that the lanes' strips start in different banks
constexpr unsigned kTile = kBlockSize * kPerThread;
constexpr unsigned kSlots = 4;
constexpr unsigned kLead = 2;  // a tile's total is published this many rounds before it is scanned

template <typename T>
__device__ T total_of_strip(const T* tile, unsigned size) {
  T total{};
#pragma unroll
  for (unsigned item = 0, index = threadIdx.x * kPerThread; item < kPerThread; ++item, ++index) {
    if (index < size) total += tile[index];
  }
  return total;
}

// A block stays, and keeps a ring of tiles in shared memory. Later ones land while it works.
template <typename T>
__global__ void __launch_bounds__(kBlockSize, kBlocksEach)
    scan_tiles(const T* input, std::size_t count, T* output, Word* tickets, volatile Word* totals) {
  extern __shared__ uint4 ring[];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ Barrier landed[kSlots];
  __shared__ Word tiles[kSlots];
  __shared__ T carry;
  const auto cells_of = [](unsigned slot) { return reinterpret_cast<T*>(ring) + slot * kTile; };
  const auto size_of = [&](Word tile) -> unsigned {
    return tile * kTile < count ? min(Word{count} - tile * kTile, Word{kTile}) : 0;
  };
  const auto draw = [&] { return threadIdx.x == 0 ? atomicAdd(tickets, Word{1}) : 0; };
  const auto fill = [&](unsigned slot, Word ticket) {
    if (threadIdx.x == 0) tiles[slot] = ticket;
    __syncthreads();
    const unsigned size = size_of(tiles[slot]);
    const T* from = input + min(tiles[slot] * kTile, Word{count});
    if (size > 0 && (reinterpret_cast<std::size_t>(from) | size * sizeof(T)) % 16 == 0) {
      cuda::memcpy_async(cooperative_groups::this_thread_block(), cells_of(slot), from,
                         cuda::aligned_size_t<16>(size * sizeof(T)), landed[slot]);
    } else {  // a bulk copy moves only whole, aligned vectors
      for (unsigned at = threadIdx.x; at < size; at += kBlockSize) cells_of(slot)[at] = from[at];
    }
  };
  if (threadIdx.x < kSlots) init(&landed[threadIdx.x], kBlockSize);
  if (threadIdx.x == 0) carry = T{};
  for (unsigned slot = 0; slot < kSlots; ++slot) fill(slot, draw());
  Word seen = 0;  // `carry` is the sum of this many tiles
  for (unsigned round = 0;; ++round) {
    const unsigned newest = round % kSlots;
    landed[newest].arrive_and_wait();
    const unsigned new_size = size_of(tiles[newest]);
    const T total = block_reduce<kBlockSize>(total_of_strip(cells_of(newest), new_size), Plus{});
    Word word = 1ULL << 32;
    memcpy(&word, &total, sizeof(T));
    if (threadIdx.x == 0 && new_size > 0) totals[tiles[newest]] = word;
    if (round < kLead) continue;

    const unsigned slot = (round - kLead) % kSlots;
    const Word tile = tiles[slot];
    const unsigned size = size_of(tile);
    if (size == 0) return;
    const Word ticket = draw();
    T between{};
    for (Word earlier = seen + threadIdx.x; earlier < tile; earlier += kBlockSize) {
      for (word = 0; word == 0;) word = totals[earlier];
      T value;
      memcpy(&value, &word, sizeof(T));
      between += value;
    }
    seen = tile;
    between = block_reduce<kBlockSize>(between, Plus{});
    if (threadIdx.x == 0) carry += between;

    T* cells = cells_of(slot);
    T sum = warpladder::block_exclusive_scan<kBlockSize>(total_of_strip(cells, size), T{}, Plus{});
#pragma unroll
    for (unsigned item = 0, index = threadIdx.x * kPerThread; item < kPerThread; ++item, ++index) {
      if (index < size) cells[index] = sum += cells[index];
    }
    __syncthreads();
#pragma unroll
    for (unsigned item = 0; item < kPerThread; ++item) {
      const unsigned index = item * kBlockSize + threadIdx.x;
      if (index < size) output[tile * kTile + index] = carry + cells[index];
    }
    fill(slot, ticket);
  }
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  constexpr unsigned kBytes = kSlots * kTile * sizeof(T);
  ladder::require_shared_memory(scan_tiles<T>, kBytes);
  const unsigned tiles = ladder::blocks_for(job.columns, kTile);
  const unsigned blocks = kBlocksEach * ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  auto* words = job.scratch.template take<Word>(16 + tiles);  // the ticket counter comes first
  cudaMemsetAsync(words, 0, (16 + tiles) * sizeof(Word), job.stream);
  scan_tiles<<<std::min(tiles, blocks), kBlockSize, kBytes, job.stream>>>(
      job.input, job.columns, job.output, words, words + 16);
}

}  // namespace
