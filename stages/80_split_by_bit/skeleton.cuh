#pragma once

#include <cstdint>
#include <warpladder/block_reduce.cuh>
#include <warpladder/scan.cuh>

#include "sort/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;
constexpr unsigned kWarps = kBlockSize / 32;
constexpr unsigned kPerThread = 16;
constexpr unsigned kTile = kBlockSize * kPerThread;

using Keys = unsigned[kPerThread];

// The largest key fills the last tile. It starts behind every real key, so it stays there.
__device__ inline void load_tile(const unsigned* input, unsigned count, unsigned tile, Keys& keys) {
  const unsigned first = tile * kTile + threadIdx.x / 32 * 32 * kPerThread + threadIdx.x % 32;
  for (unsigned load = 0; load < kPerThread; ++load) {
    keys[load] = first + load * 32 < count ? input[std::size_t{first} + load * 32] : ~0U;
  }
}

__global__ void count_tiles(const unsigned* input, unsigned count, unsigned bit,
                            std::uint64_t* counts) {
  Keys keys;
  load_tile(input, count, blockIdx.x, keys);
  unsigned zeros = 0;
  for (const unsigned key : keys) zeros += ~key >> bit & 1;
  zeros = warpladder::block_reduce<kBlockSize>(zeros, warpladder::Plus{});
  if (threadIdx.x == 0) counts[blockIdx.x] = zeros;
}

__global__ void scatter_tiles(const unsigned* input, unsigned count, unsigned bit,
                              const std::uint64_t* running, unsigned* output) {
  // Your turn: write the keys whose bit is 0 to the front of the output, and the others behind
  // them, both in their order. running[tile] counts the zeros up to the end of that tile.
}

template <typename T>
void launch(const ladder::SortJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.count, kTile);
  auto* counts = job.scratch.template take<std::uint64_t>(tiles);
  auto& workspace = job.scratch.workspace(warpladder::scan_scratch_bytes<std::uint64_t>(tiles));
  T* spare = job.scratch.template take<T>(job.count);
  // Your turn: for each bit, count_tiles, then warpladder::inclusive_scan, then scatter_tiles, all
  // on job.stream. The job is described in common/problems/sort/job.hpp.
}

}  // namespace
