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
    // Your turn: the stretch that these two make together.
    return later;
  }
};

__global__ void mark_heads(const int* offsets, std::size_t segments, unsigned* flags) {
  // Your turn: set bit i % 32 of flags[i / 32] if element i is the head of this thread's segment.
}

using Word = unsigned long long;
enum State : Word { kNothing, kOwnTotal = 1ULL << 32, kRunningTotal = 2ULL << 32 };

template <typename T>
__device__ void publish(volatile Word* word, State state, T value) {
  Word bits = state;
  memcpy(&bits, &value, sizeof(T));
  if (threadIdx.x % 32 == 0) *word = bits;
}

// The look-back of stage 25. One whole warp calls it, and lane 0 gets the carry.
// Your turn: it takes no notice of heads yet.
template <typename T>
__device__ T find_carry(volatile Word* words, unsigned tile, Stretch<T> own) {
  publish(words + tile * kSpacing, kOwnTotal, own.sum);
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
  publish(words + tile * kSpacing, kRunningTotal, carry + own.sum);
  return carry;
}

template <typename T>
__global__ void __launch_bounds__(kBlockSize, 4)
    scan_tiles(const T* input, std::size_t count, const unsigned* flags, T* output, Word* words) {
  __shared__ T values[kBlockSize][32 + 1];  // a row for each thread, padded as in stage 23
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

  // Your turn: this thread's elements are values[threadIdx.x], and their flags are `heads`. Replace
  // them by their running sums. The tiles' words start at words + kSpacing. Then store the rows to
  // `output` in the way that they were loaded.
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
