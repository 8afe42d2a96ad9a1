#pragma once

#include <cstring>
#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>
#include <warpladder/warp_scan.cuh>

#include "scan/job.hpp"

namespace {

using warpladder::Plus;

constexpr unsigned kBlockSize = 256;
constexpr unsigned kPerThread = 32;
constexpr unsigned kTile = kBlockSize * kPerThread;
constexpr std::size_t kSpacing = 4;  // words: each tile publishes in a sector of its own

template <typename T, unsigned Width>
struct alignas(Width * sizeof(T)) Vector {
  T items[Width];
};

// A value and its state share a word, so they arrive together.
using Word = unsigned long long;
enum State : Word { kNothing, kOwnTotal = 1ULL << 32, kRunningTotal = 2ULL << 32 };

template <typename T>
__device__ void publish(volatile Word* word, State state, T value) {
  static_assert(sizeof(T) == sizeof(unsigned));
  Word bits = state;
  memcpy(&bits, &value, sizeof(T));
  if (threadIdx.x % 32 == 0) *word = bits;
}

// One warp looks at 32 earlier tiles at a time, back to the nearest that has a running total.
template <typename T>
__device__ T find_carry(volatile Word* words, unsigned tile, T own) {
  publish(words + tile * kSpacing, kOwnTotal, own);
  const unsigned lane = threadIdx.x % 32;
  T carry{};
  for (unsigned back = 1 + lane, running = 0; running == 0; back += 32) {
    Word seen = back <= tile ? kNothing : kRunningTotal;
    while (seen == kNothing) seen = words[(tile - back) * kSpacing];
    running = __ballot_sync(0xffffffffU, seen >= kRunningTotal);
    T value;
    memcpy(&value, &seen, sizeof(T));
    const bool nearer_one_is_running = (running & ((1U << lane) - 1)) != 0;
    if (!nearer_one_is_running) carry += value;
  }
  carry = warpladder::warp_reduce(carry, Plus{});
  publish(words + tile * kSpacing, kRunningTotal, carry + own);
  return carry;
}

// A lane scans each of its vectors alone, so the warp has to scan only their totals.
template <typename T, unsigned Width>
__global__ void __launch_bounds__(kBlockSize, 4)
    scan_tiles(const T* input, std::size_t count, T* output, Word* words) {
  using Loaded = Vector<T, Width>;
  __shared__ T warp_totals[kBlockSize / 32];
  __shared__ T carry;
  // Tickets go out in the order that blocks start, so no block waits for one that has not.
  __shared__ unsigned tile;
  if (threadIdx.x == 0) tile = static_cast<unsigned>(atomicAdd(words, Word{1}));
  __syncthreads();
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  const std::size_t first = (std::size_t{tile} * kTile + warp * 32 * kPerThread) / Width + lane;

  Loaded vectors[kPerThread / Width] = {};
#pragma unroll
  for (unsigned load = 0; load < kPerThread / Width; ++load) {
    const std::size_t index = first + load * 32;
    if (index < count / Width) vectors[load] = reinterpret_cast<const Loaded*>(input)[index];
  }
  T warp_total{};
#pragma unroll
  for (auto& vector : vectors) {
    for (unsigned item = 1; item < Width; ++item) vector.items[item] += vector.items[item - 1];
    const T before = warpladder::warp_exclusive_scan(vector.items[Width - 1], warp_total, Plus{});
    for (T& item : vector.items) item += before;
    warp_total = __shfl_sync(0xffffffffU, vector.items[Width - 1], 31);
  }
  if (lane == 0) warp_totals[warp] = warp_total;
  __syncthreads();

  T start{};
  for (unsigned earlier = 0; earlier < warp; ++earlier) start += warp_totals[earlier];
  if (warp == kBlockSize / 32 - 1) {
    const T found = find_carry(words + kSpacing, tile, start + warp_total);
    if (lane == 0) carry = found;
  }
  __syncthreads();
  start += carry;
#pragma unroll
  for (unsigned load = 0; load < kPerThread / Width; ++load) {
    const std::size_t index = first + load * 32;
    for (T& item : vectors[load].items) item += start;
    if (index < count / Width) reinterpret_cast<Loaded*>(output)[index] = vectors[load];
  }
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned width = job.rows_are_whole_vectors() ? 4 : 1;
  const auto scan = width == 4 ? scan_tiles<T, 4> : scan_tiles<T, 1>;
  const unsigned tiles = ladder::blocks_for(job.columns, kTile);
  const std::size_t word_count = (1 + tiles) * kSpacing;  // the ticket counter comes first
  auto* words = job.scratch.template take<Word>(word_count);
  cudaMemsetAsync(words, 0, word_count * sizeof(Word), job.stream);
  scan<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.columns, job.output, words);
}

}  // namespace
