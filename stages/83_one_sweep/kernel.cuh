#pragma once

#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

#include "sort/job.hpp"

namespace {

constexpr unsigned kDigits = 256;
constexpr unsigned kBlockSize = kDigits;  // a thread for each digit
constexpr unsigned kPerThread = 32;
constexpr unsigned kTile = kBlockSize * kPerThread;

using Keys = unsigned[kPerThread];
enum State : unsigned { kNothing, kOwnTotal = 1U << 30, kRunningTotal = 2U << 30 };

// The largest key fills the last tile. It starts behind every real key, so it stays there.
__device__ inline void load_tile(const unsigned* input, unsigned count, unsigned tile, Keys& keys) {
  const unsigned first = tile * kTile + threadIdx.x / 32 * 32 * kPerThread + threadIdx.x % 32;
  for (unsigned load = 0; load < kPerThread; ++load) {
    keys[load] = first + load * 32 < count ? input[std::size_t{first} + load * 32] : ~0U;
  }
}

// The order of the keys does not change how many have each digit, so one read serves every pass.
__global__ void count_digits(const unsigned* input, unsigned count, unsigned* totals) {
  __shared__ unsigned bins[4][kDigits];  // a row for each byte of the key
  const unsigned digit = threadIdx.x;
  for (auto& row : bins) row[digit] = 0;
  __syncthreads();
  for (unsigned tile = blockIdx.x; tile * kTile < count; tile += gridDim.x) {
    Keys keys;
    load_tile(input, count, tile, keys);
    for (unsigned row = 0; row < 4; ++row) {
      for (const unsigned key : keys) atomicAdd(&bins[row][(key >> 8 * row) % kDigits], 1U);
    }
  }
  __syncthreads();
  for (unsigned row = 0; row < 4; ++row) atomicAdd(&totals[row * 256 + digit], bins[row][digit]);
}

// `next` has the warp's next free place for each digit. Lanes with one digit take theirs in order.
__device__ inline unsigned take_place(unsigned* next, unsigned key, unsigned shift) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned digit = (key >> shift) % kDigits;
  unsigned alike = 0xffffffffU;
  for (unsigned bit = 1; bit < kDigits; bit *= 2) {
    const unsigned votes = __ballot_sync(0xffffffffU, (key & bit << shift) != 0);
    alike &= (key & bit << shift) != 0 ? votes : ~votes;
  }
  const unsigned place = next[digit] + __popc(alike & ((1U << lane) - 1));
  __syncwarp();
  if (alike >> lane == 1) next[digit] = place + 1;  // the last of them
  __syncwarp();
  return place;
}

__global__ void __launch_bounds__(kBlockSize, 4)
    scatter_tiles(const unsigned* input, unsigned count, unsigned shift, const unsigned* totals,
                  unsigned* words, unsigned* output) {
  __shared__ unsigned next[kBlockSize / 32][kDigits], sorted[kTile], tile;
  __shared__ unsigned moves[kDigits];  // from a key's slot in `sorted` to its place in the output
  const unsigned warp = threadIdx.x / 32;
  const unsigned digit = threadIdx.x;
  if (threadIdx.x == 0) tile = atomicAdd(words, 1U);
  for (auto& of_warp : next) of_warp[digit] = 0;
  __syncthreads();
  Keys keys;
  load_tile(input, count, tile, keys);
  // If the digit were spelt as in take_place, nvcc would keep them all, and run out of registers.
  for (const unsigned key : keys) atomicAdd(&next[warp][key << (24 - shift) >> 24], 1U);
  __syncthreads();

  unsigned total = 0;
  for (const auto& of_warp : next) total += of_warp[digit];
  volatile unsigned* column = words + kDigits + digit;  // the first row has the ticket counter
  column[tile * kDigits] = kOwnTotal | total;
  unsigned start = warpladder::block_exclusive_scan<kBlockSize>(total, 0, warpladder::Plus{});
  const unsigned all = totals[shift / 8 * kDigits + digit];
  moves[digit] = warpladder::block_exclusive_scan<kBlockSize>(all, 0, warpladder::Plus{}) - start;
  for (auto& of_warp : next) {
    start += of_warp[digit];
    of_warp[digit] = start - of_warp[digit];
  }
  __syncthreads();
#pragma unroll
  for (const unsigned key : keys) sorted[take_place(next[warp], key, shift)] = key;
  unsigned carry = 0;
  for (unsigned back = 1, seen = kNothing; back <= tile && seen < kRunningTotal; ++back) {
    for (seen = kNothing; seen == kNothing;) seen = column[(tile - back) * kDigits];
    carry += seen % kOwnTotal;
  }
  column[tile * kDigits] = kRunningTotal | (carry + total);
  moves[digit] += carry;
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < kTile; slot += kBlockSize) {
    const unsigned place = slot + moves[(sorted[slot] >> shift) % kDigits];
    if (place < count) output[place] = sorted[slot];
  }
}

template <typename T>
void launch(const ladder::SortJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.count, kTile);
  auto* totals = job.scratch.template take<unsigned>(4 * kDigits);
  auto* words = job.scratch.template take<unsigned>((1 + tiles) * kDigits);
  T* spare = job.scratch.template take<T>(job.count);
  const T* from = job.input;
  cudaMemsetAsync(totals, 0, sizeof(unsigned) * 4 * kDigits, job.stream);
  count_digits<<<std::min(tiles, 1024U), kBlockSize, 0, job.stream>>>(from, job.count, totals);
  for (unsigned shift = 0; shift < job.bits; shift += 8) {
    T* to = (job.bits - shift) % 16 == 8 ? job.output : spare;  // the last pass fills the output
    cudaMemsetAsync(words, 0, sizeof(unsigned) * (1 + tiles) * kDigits, job.stream);
    scatter_tiles<<<tiles, kBlockSize, 0, job.stream>>>(from, job.count, shift, totals, words, to);
    from = to;
  }
}

}  // namespace
