#pragma once

#include <cstdint>
#include <warpladder/block_reduce.cuh>
#include <warpladder/scan.cuh>

#include "select/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;
constexpr unsigned kPerThread = 16;
constexpr unsigned kTile = kBlockSize * kPerThread;

template <typename T>
__global__ void count_tiles(const T* input, std::size_t count, T level, std::uint64_t* counts) {
  unsigned own = 0;
#pragma unroll
  for (unsigned load = 0; load < kPerThread; ++load) {
    const std::size_t index = std::size_t{blockIdx.x} * kTile + load * kBlockSize + threadIdx.x;
    const T value = index < count ? input[index] : T{};
    own += index < count && value >= level ? 1 : 0;
  }
  own = warpladder::block_reduce<kBlockSize>(own, warpladder::Plus{});
  if (threadIdx.x == 0) counts[blockIdx.x] = own;
}

// A vote has a bit for each lane, so counting the bits below a lane's own is a scan of 32 flags.
template <typename T>
__global__ void scatter_tiles(const T* input, std::size_t count, T level,
                              const std::uint64_t* running, T* output, std::size_t* kept) {
  __shared__ unsigned warp_totals[kBlockSize / 32];
  const unsigned tile = blockIdx.x;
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
  if (tile > 0) start += running[tile - 1];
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
  auto* counts = job.scratch.template take<std::uint64_t>(tiles);
  auto& workspace = job.scratch.workspace(warpladder::scan_scratch_bytes<std::uint64_t>(tiles));
  count_tiles<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.count, job.level, counts);
  ladder::check(warpladder::inclusive_scan(counts, tiles, counts, workspace, job.stream));
  scatter_tiles<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.count, job.level, counts,
                                                      job.output, job.kept);
}

}  // namespace
