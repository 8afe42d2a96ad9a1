#pragma once

#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>

#include "select/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;
constexpr unsigned kPerThread = 16;
constexpr unsigned kTile = kBlockSize * kPerThread;
constexpr std::size_t kSpacing = 4;  // words: each tile publishes in a sector of its own

// A count and its state share a word, so they arrive together.
using Word = unsigned long long;
enum State : Word { kNothing, kOwnTotal = 1ULL << 62, kRunningTotal = 2ULL << 62 };

// The look-back of stage 25, over how many each tile keeps.
__device__ inline Word find_carry(volatile Word* words, unsigned tile, Word own) {
  const unsigned lane = threadIdx.x % 32;
  if (lane == 0) words[tile * kSpacing] = kOwnTotal | own;
  Word carry = 0;
  for (unsigned back = 1 + lane, running = 0; running == 0; back += 32) {
    Word seen = back <= tile ? kNothing : kRunningTotal;
    while (seen == kNothing) seen = words[(tile - back) * kSpacing];
    running = __ballot_sync(0xffffffffU, seen >= kRunningTotal);
    const bool nearer_one_is_running = (running & ((1U << lane) - 1)) != 0;
    if (!nearer_one_is_running) carry += seen % kOwnTotal;
  }
  carry = warpladder::warp_reduce(carry, warpladder::Plus{});
  if (lane == 0) words[tile * kSpacing] = kRunningTotal | (carry + own);
  return carry;
}

// A vote has a bit for each lane, so counting the bits below a lane's own is a scan of 32 flags.
template <typename T>
__global__ void scatter_tiles(const T* input, std::size_t count, T level, Word* words, T* output,
                              std::size_t* kept) {
  __shared__ unsigned warp_totals[kBlockSize / 32];
  __shared__ Word carry;
  __shared__ unsigned tile;
  if (threadIdx.x == 0) tile = static_cast<unsigned>(atomicAdd(words, Word{1}));
  __syncthreads();
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  const std::size_t first = std::size_t{tile} * kTile + warp * 32 * kPerThread + lane;

  T values[kPerThread];
#pragma unroll
  for (unsigned load = 0; load < kPerThread; ++load) {
    values[load] = first + load * 32 < count ? input[first + load * 32] : T{};
  }
  unsigned votes[kPerThread];
  unsigned warp_total = 0;
#pragma unroll
  for (unsigned load = 0; load < kPerThread; ++load) {
    votes[load] = __ballot_sync(0xffffffffU, first + load * 32 < count && values[load] >= level);
    warp_total += __popc(votes[load]);
  }
  if (lane == 0) warp_totals[warp] = warp_total;
  __syncthreads();

  std::size_t start = 0;
  for (unsigned earlier = 0; earlier < warp; ++earlier) start += warp_totals[earlier];
  if (warp == kBlockSize / 32 - 1) {
    const Word found = find_carry(words + kSpacing, tile, start + warp_total);
    if (lane == 0) carry = found;
  }
  __syncthreads();
  start += carry;
#pragma unroll
  for (unsigned load = 0; load < kPerThread; ++load) {
    const unsigned rank = __popc(votes[load] & ((1U << lane) - 1));
    if ((votes[load] >> lane & 1) != 0) output[start + rank] = values[load];
    start += __popc(votes[load]);
  }
  if (tile == gridDim.x - 1 && threadIdx.x == kBlockSize - 1) *kept = start;
}

template <typename T>
void launch(const ladder::SelectJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.count, kTile);
  const std::size_t word_count = (1 + tiles) * kSpacing;  // the ticket counter comes first
  auto* words = job.scratch.template take<Word>(word_count);
  cudaMemsetAsync(words, 0, word_count * sizeof(Word), job.stream);
  scatter_tiles<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.count, job.level, words,
                                                      job.output, job.kept);
}

}  // namespace
