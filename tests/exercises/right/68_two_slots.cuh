// As the hints build it: two slots, and one thread that looks back for a running total.
#pragma once

#include <cooperative_groups.h>

#include <cstring>
#include <cuda/barrier>
#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

#include "scan/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;
constexpr unsigned kPerThread = 15;
constexpr unsigned kTile = kBlockSize * kPerThread;
constexpr unsigned kSlots = 2;

using Word = unsigned long long;
enum State : Word { kNothing, kOwnTotal = 1ULL << 32, kRunningTotal = 2ULL << 32 };

template <typename T>
__device__ void publish(volatile Word* word, State state, T value) {
  Word bits = state;
  memcpy(&bits, &value, sizeof(T));
  *word = bits;
}

template <typename T>
__device__ T find_carry(volatile Word* words, Word tile, T own) {
  publish(words + tile, kOwnTotal, own);
  T carry{};
  Word seen = kNothing;
  for (Word after = tile; after > 0 && seen < kRunningTotal; --after) {
    for (seen = kNothing; seen == kNothing;) seen = words[after - 1];
    T value;
    memcpy(&value, &seen, sizeof(T));
    carry += value;
  }
  publish(words + tile, kRunningTotal, carry + own);
  return carry;
}

template <typename T>
__global__ void scan_tiles(const T* input, Word count, T* output, Word* words) {
  __shared__ T slots[kSlots][kTile];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> landed[kSlots];
  __shared__ Word tiles[kSlots];
  __shared__ T carry;
  const auto fill = [&](unsigned slot) {
    if (threadIdx.x == 0) tiles[slot] = atomicAdd(words, Word{1});
    __syncthreads();
    const Word first = tiles[slot] * kTile;
    if (first >= count) return;
    cuda::memcpy_async(cooperative_groups::this_thread_block(), slots[slot], input + first,
                       min(count - first, Word{kTile}) * sizeof(T), landed[slot]);
  };
  if (threadIdx.x < kSlots) init(&landed[threadIdx.x], kBlockSize);
  for (unsigned slot = 0; slot < kSlots; ++slot) fill(slot);

  for (unsigned slot = 0; tiles[slot] * kTile < count; slot = (slot + 1) % kSlots) {
    landed[slot].arrive_and_wait();
    const Word first = tiles[slot] * kTile + threadIdx.x * kPerThread;
    const T* strip = slots[slot] + threadIdx.x * kPerThread;
    T total{};
    for (unsigned item = 0; item < kPerThread && first + item < count; ++item) total += strip[item];
    T sum = warpladder::block_exclusive_scan<kBlockSize>(total, T{}, warpladder::Plus{});
    if (threadIdx.x == kBlockSize - 1) carry = find_carry(words + 1, tiles[slot], sum + total);
    __syncthreads();
    for (unsigned item = 0; item < kPerThread && first + item < count; ++item) {
      sum += strip[item];
      output[first + item] = carry + sum;
    }
    fill(slot);
  }
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.columns, kTile);
  const unsigned blocks = 2 * ladder::device_attribute(cudaDevAttrMultiProcessorCount);
  auto* words = job.scratch.template take<Word>(1 + tiles);
  cudaMemsetAsync(words, 0, (1 + tiles) * sizeof(Word), job.stream);
  scan_tiles<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.columns, job.output, words);
}

}  // namespace
