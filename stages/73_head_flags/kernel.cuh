#pragma once

#include <cstring>
#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>

#include "segment_scan/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;
constexpr unsigned kTile = kBlockSize * 32;  // a thread's 32 elements have one word of flags
constexpr std::size_t kSpacing = 4;          // words: each tile publishes in a sector of its own

// Of some neighbouring elements: the sum from their last head on, and whether they have a head.
template <typename T>
struct Stretch {
  T sum;
  bool has_head;
};

struct Join {
  template <typename T>
  __device__ Stretch<T> operator()(Stretch<T> earlier, Stretch<T> later) const {
    return later.has_head ? later : Stretch<T>{earlier.sum + later.sum, earlier.has_head};
  }
};

__global__ void mark_heads(const int* offsets, std::size_t segments, unsigned* flags) {
  const std::size_t segment = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x;
  if (segment >= segments) return;
  const int head = offsets[segment];
  if (head < offsets[segment + 1]) atomicOr(&flags[head / 32], 1U << head % 32);
}

using Word = unsigned long long;
enum State : Word { kNothing, kOwnTotal = 1ULL << 32, kRunningTotal = 2ULL << 32 };

template <typename T>
__device__ void publish(volatile Word* word, State state, T value) {
  Word bits = state;
  memcpy(&bits, &value, sizeof(T));
  if (threadIdx.x % 32 == 0) *word = bits;
}

// The look-back of stage 25. Nothing gets past a head, so a tile with one has its running total.
template <typename T>
__device__ T find_carry(volatile Word* words, unsigned tile, Stretch<T> own) {
  publish(words + tile * kSpacing, own.has_head ? kRunningTotal : kOwnTotal, own.sum);
  const unsigned lane = threadIdx.x % 32;
  T carry{};
  for (unsigned back = 1 + lane, running = 0; running == 0; back += 32) {
    Word seen = back <= tile ? kNothing : kRunningTotal;
    while (seen == kNothing) seen = words[(tile - back) * kSpacing];
    running = __ballot_sync(0xffffffffU, seen >= kRunningTotal);
    T value;
    memcpy(&value, &seen, sizeof(T));
    if ((running & ((1U << lane) - 1)) == 0) carry += value;
  }
  carry = warpladder::warp_reduce(carry, warpladder::Plus{});
  if (!own.has_head) publish(words + tile * kSpacing, kRunningTotal, carry + own.sum);
  return carry;
}

template <typename T>
__global__ void __launch_bounds__(kBlockSize, 4)
    scan_tiles(const T* input, std::size_t count, const unsigned* flags, T* output, Word* words) {
  __shared__ T values[kBlockSize][32 + 1];  // a row for each thread, padded as in stage 23
  __shared__ T carry;
  __shared__ unsigned tile;
  if (threadIdx.x == 0) tile = static_cast<unsigned>(atomicAdd(words, Word{1}));
  __syncthreads();
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  const std::size_t first = std::size_t{tile} * kTile + warp * 32 * 32 + lane;
  const unsigned heads = flags[tile * kBlockSize + threadIdx.x];
#pragma unroll
  for (unsigned row = 0; row < 32; ++row) {
    values[warp * 32 + row][lane] = first + row * 32 < count ? input[first + row * 32] : T{};
  }
  __syncwarp();

  T* items = values[threadIdx.x];
  const auto item = [&](unsigned at) { return Stretch<T>{items[at], (heads >> at & 1) != 0}; };
  Stretch<T> own{};
  for (unsigned at = 0; at < 32; ++at) own = Join{}(own, item(at));
  const Stretch<T> before = warpladder::block_exclusive_scan<kBlockSize>(own, {}, Join{});
  if (warp == kBlockSize / 32 - 1) {
    const Stretch<T> so_far = Join{}(before, own);
    const Stretch<T> whole{__shfl_sync(0xffffffffU, so_far.sum, 31),
                           __any_sync(0xffffffffU, so_far.has_head) != 0};
    const T found = find_carry(words + kSpacing, tile, whole);
    if (lane == 0) carry = found;
  }
  __syncthreads();

  Stretch<T> running = Join{}(Stretch<T>{carry, false}, before);
  for (unsigned at = 0; at < 32; ++at) items[at] = (running = Join{}(running, item(at))).sum;
  __syncwarp();
#pragma unroll 8
  for (unsigned row = 0; row < 32; ++row) {
    if (first + row * 32 < count) output[first + row * 32] = values[warp * 32 + row][lane];
  }
}

template <typename T>
void launch(const ladder::SegmentScanJob<T>& job) {
  const std::size_t tiles = ladder::blocks_for(job.count, kTile);
  auto* flags = job.scratch.template take<unsigned>(tiles * kBlockSize);
  auto* words = job.scratch.template take<Word>((1 + tiles) * kSpacing);  // the ticket comes first
  cudaMemsetAsync(flags, 0, tiles * kBlockSize * sizeof(unsigned), job.stream);
  cudaMemsetAsync(words, 0, (1 + tiles) * kSpacing * sizeof(Word), job.stream);
  mark_heads<<<ladder::blocks_for(job.segments, kBlockSize), kBlockSize, 0, job.stream>>>(
      job.offsets, job.segments, flags);
  scan_tiles<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.count, flags, job.output, words);
}

}  // namespace
