#pragma once

#include <cstdint>
#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/scan.cuh>

#include "sort/job.hpp"

namespace {

constexpr unsigned kDigits = 256;
constexpr unsigned kBlockSize = kDigits;  // a thread for each digit
constexpr unsigned kPerThread = 32;
constexpr unsigned kTile = kBlockSize * kPerThread;

using Keys = unsigned[kPerThread];

// The largest key fills the last tile. It starts behind every real key, so it stays there.
__device__ inline void load_tile(const unsigned* input, unsigned count, unsigned tile, Keys& keys) {
  const unsigned first = tile * kTile + threadIdx.x / 32 * 32 * kPerThread + threadIdx.x % 32;
  for (unsigned load = 0; load < kPerThread; ++load) {
    keys[load] = first + load * 32 < count ? input[std::size_t{first} + load * 32] : ~0U;
  }
}

// The table has a row for each digit and a column for each tile, which is the order of the output.
__global__ void count_tiles(const unsigned* input, unsigned count, unsigned shift,
                            unsigned* counts) {
  __shared__ unsigned bins[kDigits];
  Keys keys;
  load_tile(input, count, blockIdx.x, keys);
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (const unsigned key : keys) atomicAdd(&bins[(key >> shift) % kDigits], 1U);
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = bins[threadIdx.x];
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
    scatter_tiles(const unsigned* input, unsigned count, unsigned shift,
                  const std::uint64_t* running, unsigned* output) {
  __shared__ unsigned next[kBlockSize / 32][kDigits], sorted[kTile];
  __shared__ unsigned moves[kDigits];  // from a key's slot in `sorted` to its place in the output
  const unsigned tile = blockIdx.x;
  const unsigned warp = threadIdx.x / 32;
  const unsigned digit = threadIdx.x;
  for (auto& of_warp : next) of_warp[digit] = 0;
  __syncthreads();
  Keys keys;
  load_tile(input, count, tile, keys);
  // If the digit were spelt as in take_place, nvcc would keep them all, and run out of registers.
  for (const unsigned key : keys) atomicAdd(&next[warp][key << (24 - shift) >> 24], 1U);
  __syncthreads();

  unsigned total = 0;
  for (const auto& of_warp : next) total += of_warp[digit];
  unsigned start = warpladder::block_exclusive_scan<kBlockSize>(total, 0, warpladder::Plus{});
  const unsigned cell = digit * gridDim.x + tile;
  moves[digit] = (cell > 0 ? running[cell - 1] : 0) - start;
  for (auto& of_warp : next) {
    start += of_warp[digit];
    of_warp[digit] = start - of_warp[digit];
  }
  __syncthreads();
#pragma unroll
  for (const unsigned key : keys) sorted[take_place(next[warp], key, shift)] = key;
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < kTile; slot += kBlockSize) {
    const unsigned place = slot + moves[(sorted[slot] >> shift) % kDigits];
    if (place < count) output[place] = sorted[slot];
  }
}

template <typename T>
void launch(const ladder::SortJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.count, kTile);
  const std::size_t cells = std::size_t{kDigits} * tiles;
  auto* counts = job.scratch.template take<unsigned>(cells);
  auto* running = job.scratch.template take<std::uint64_t>(cells);
  auto& workspace = job.scratch.workspace(warpladder::scan_scratch_bytes<unsigned>(cells));
  T* spare = job.scratch.template take<T>(job.count);
  const T* from = job.input;
  for (unsigned shift = 0; shift < job.bits; shift += 8) {
    T* to = (job.bits - shift) % 16 == 8 ? job.output : spare;  // the last pass fills the output
    count_tiles<<<tiles, kBlockSize, 0, job.stream>>>(from, job.count, shift, counts);
    ladder::check(warpladder::inclusive_scan(counts, cells, running, workspace, job.stream));
    scatter_tiles<<<tiles, kBlockSize, 0, job.stream>>>(from, job.count, shift, running, to);
    from = to;
  }
}

}  // namespace
