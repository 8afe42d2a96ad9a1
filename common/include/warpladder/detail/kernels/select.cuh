// Keeps some elements, in their order. Votes rank them within a warp, and a look-back over the
// tiles' counts says where they go.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/blocks/look_back.cuh>
#include <warpladder/detail/blocks/ticket.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>
#include <warpladder/operators.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

using CountChain = LookBack<std::size_t, kWarpSize>;

/// `test` is given the elements of the mask if there is one, and otherwise the input's.
template <typename Test, typename T, typename... Mask>
struct SelectJob {
  using Element = T;
  using Tuning = tuning::Select<T>;
  static constexpr unsigned kElementBytes = (sizeof(T) + ... + sizeof(Mask));

  Several<const T*, const Mask*...> sources;
  std::size_t count;
  T* output;
  std::size_t* kept;
  Test test;
  unsigned long long* tickets = nullptr;  ///< null if there is one tile
  Slot<std::size_t>* slots = nullptr;

  [[nodiscard]] __device__ unsigned size_of(std::size_t tile) const {
    return clamped(count - tile * Tuning::kTile, 0, Tuning::kTile);
  }
};

/// Puts what a warp keeps of its part of a tile at `packed`, with no gaps. Gives their number.
template <bool Wide, typename Job, typename T>
__device__ unsigned pack_kept(Job& job, unsigned tile, T* packed) {
  using Tuning = typename Job::Tuning;
  constexpr unsigned kWidth = Wide ? Tuning::kWidth : 1;
  constexpr unsigned kVectors = Tuning::kItems / kWidth;
  const std::size_t start = std::size_t{tile} * Tuning::kTile;
  const unsigned size = job.size_of(tile);
  const unsigned offset = warp_number() * kWarpSize * Tuning::kItems + lane_number() * kWidth;
  const auto loaded = job.sources.map([&](const auto* source) {
    return load_warp_tile<kVectors, kWidth, Wide>(source + start, offset, size,
                                                  size == Tuning::kTile);
  });

  const unsigned lanes_below = (1U << lane_number()) - 1;
  unsigned total = 0;
#pragma unroll
  for (unsigned index = 0; index < kVectors; ++index) {
    const auto tested = loaded.last()[index].unpack();
    bool keeps[kWidth];
    unsigned place = total;
#pragma unroll
    for (unsigned item = 0; item < kWidth; ++item) {
      keeps[item] = offset + index * kWarpSize * kWidth + item < size && job.test(tested[item]);
      const unsigned votes = __ballot_sync(kAllLanes, keeps[item]);
      place += __popc(votes & lanes_below);
      total += __popc(votes);
    }
    const auto items = loaded.first[index].unpack();
#pragma unroll
    for (unsigned item = 0; item < kWidth; ++item) {
      if (keeps[item]) packed[place++] = items[item];
    }
  }
  return total;
}

/// What a tile keeps waits in shared memory, so each store is of neighbours however few are kept.
template <bool Wide, typename Job>
__global__ void __launch_bounds__(Job::Tuning::kWarps* kWarpSize, Job::Tuning::blocks_each(Wide))
    select_tiles(Job job) {
  using Tuning = typename Job::Tuning;
  __shared__ SharedArray<typename Job::Element, Tuning::kTile> packed;
  __shared__ unsigned totals[Tuning::kWarps];
  __shared__ std::size_t tiles_before;
  const Ticket ticket = take_ticket(job.tickets, [&] {
    const unsigned ahead = blockIdx.x + Tuning::kLeadTiles;
    if (threadIdx.x != kWarpSize || ahead >= gridDim.x) return;
    prefetch(job.sources.first + std::size_t{ahead} * Tuning::kTile, job.size_of(ahead));
  });
  const CountChain chain{job.slots, Tuning::kSlotStride, gridDim.x, ticket.tag};
  if (warp_number() == 0) chain.prepare(ticket.tile);

  auto* own = &packed[warp_number() * kWarpSize * Tuning::kItems];
  const unsigned kept = pack_kept<Wide>(job, ticket.tile, own);
  if (lane_number() == 0) totals[warp_number()] = kept;
  __syncthreads();

  unsigned warps_before = 0;
  std::size_t in_tile = 0;
#pragma unroll
  for (unsigned warp = 0; warp < Tuning::kWarps; ++warp) {
    if (warp == warp_number()) warps_before = static_cast<unsigned>(in_tile);
    in_tile += totals[warp];
  }
  if (warp_number() == 0) {
    const std::size_t carry = chain.exchange(ticket.tile, in_tile, Plus{}, 0);
    if (lane_number() == 0) tiles_before = carry;
    if (lane_number() == 0 && ticket.tile + 1 == gridDim.x) *job.kept = carry + in_tile;
  }
  __syncthreads();

  store_packed(job.output + tiles_before + warps_before, own, kept);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
