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

// Two selects in one: every key before this one that is not a zero is a one.
__global__ void scatter_tiles(const unsigned* input, unsigned count, unsigned bit,
                              const std::uint64_t* running, unsigned* output) {
  __shared__ unsigned warp_zeros[kWarps];
  const unsigned tile = blockIdx.x;
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  Keys keys;
  load_tile(input, count, tile, keys);
  unsigned votes[kPerThread];
  unsigned zeros = 0;
#pragma unroll
  for (unsigned load = 0; load < kPerThread; ++load) {
    votes[load] = __ballot_sync(0xffffffffU, (keys[load] >> bit & 1) == 0);
    zeros += __popc(votes[load]);
  }
  if (lane == 0) warp_zeros[warp] = zeros;
  __syncthreads();

  const unsigned all_zeros = running[gridDim.x - 1];
  unsigned start = tile > 0 ? running[tile - 1] : 0;
  for (unsigned earlier = 0; earlier < warp; ++earlier) start += warp_zeros[earlier];
#pragma unroll
  for (unsigned load = 0; load < kPerThread; ++load) {
    const unsigned index = tile * kTile + (warp * kPerThread + load) * 32 + lane;
    const unsigned zeros_before = start + __popc(votes[load] & ((1U << lane) - 1));
    const bool is_zero = (votes[load] >> lane & 1) != 0;
    const unsigned place = is_zero ? zeros_before : all_zeros + (index - zeros_before);
    if (place < count) output[place] = keys[load];
    start += __popc(votes[load]);
  }
}

template <typename T>
void launch(const ladder::SortJob<T>& job) {
  const unsigned tiles = ladder::blocks_for(job.count, kTile);
  auto* counts = job.scratch.template take<std::uint64_t>(tiles);
  auto& workspace = job.scratch.workspace(warpladder::scan_scratch_bytes<std::uint64_t>(tiles));
  T* spare = job.scratch.template take<T>(job.count);
  const T* from = job.input;
  for (unsigned bit = 0; bit < job.bits; ++bit) {
    T* to = (job.bits - bit) % 2 == 1 ? job.output : spare;  // the last pass fills the output
    count_tiles<<<tiles, kBlockSize, 0, job.stream>>>(from, job.count, bit, counts);
    ladder::check(warpladder::inclusive_scan(counts, tiles, counts, workspace, job.stream));
    scatter_tiles<<<tiles, kBlockSize, 0, job.stream>>>(from, job.count, bit, counts, to);
    from = to;
  }
}

}  // namespace
