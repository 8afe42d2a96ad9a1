// Finds the runs of equal keys. A scan tells each key how many runs have begun, and where the last
// one did. A run's first key then writes itself, and the count of the run before.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/blocks/look_back.cuh>
#include <warpladder/detail/blocks/ticket.cuh>
#include <warpladder/detail/elements/key_order.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

struct Runs {
  std::size_t begun;
  std::size_t last_start;
};

struct JoinRuns {
  __device__ Runs operator()(Runs earlier, Runs later) const {
    return {earlier.begun + later.begun, later.begun > 0 ? later.last_start : earlier.last_start};
  }
};

using RunChain = LookBack<Runs, kWarpSize>;

/// A warp takes 32 neighbouring keys at a time. `counts` may be null.
template <typename Key, typename Bits>
__global__ void __launch_bounds__(tuning::Unique::kThreads, 2)
    find_runs(const Bits* keys, std::size_t count, Bits* values, std::uint64_t* counts,
              std::size_t* found, unsigned long long* tickets, Slot<Runs>* slots) {
  constexpr unsigned kItems = tuning::Unique::kItems;
  constexpr unsigned kWarps = tuning::Unique::kThreads / kWarpSize;
  __shared__ Runs of_warps[kWarps];
  const Ticket ticket = take_ticket(tickets, [] {});
  const std::size_t first =
      (std::size_t{ticket.tile} * kWarps + warp_number()) * kItems * kWarpSize;
  const unsigned size = clamped(count - lesser(count, first), 0, kItems * kWarpSize);
  const auto own = load_striped<kItems>(lane_number(), kWarpSize, size,
                                        [&](unsigned at) { return keys[first + at]; });
  const KeyOrder<Key> order{false};
  Bits above = order.rank_of(size > 0 && first > 0 ? keys[first - 1] : Bits{});
  const auto with = [&](Runs runs, unsigned starts, unsigned item) {
    return JoinRuns{}(runs, {static_cast<std::size_t>(__popc(starts)),
                             first + (item + 1) * kWarpSize - 1 - __clz(static_cast<int>(starts))});
  };
  Runs runs{};
  const auto starts = array_of<kItems>([&](unsigned item) {
    const unsigned at = item * kWarpSize + lane_number();
    const Bits rank = order.rank_of(own[item]);
    const bool differs = from_lane_below(rank, above) != rank || first + at == 0;
    above = shuffle_from(rank, kWarpSize - 1);
    const unsigned votes = __ballot_sync(kAllLanes, at < size && differs);
    runs = with(runs, votes, item);
    return votes;
  });
  if (lane_number() == 0) of_warps[warp_number()] = runs;
  __syncthreads();

  if (warp_number() == 0) {
    runs = scan_lanes<kWarps>(lane_number() < kWarps ? Runs(of_warps[lane_number()]) : Runs{},
                              lane_number(), JoinRuns{});
    const RunChain chain{slots, 1, gridDim.x, ticket.tag};
    const Runs total = shuffle_from(runs, kWarps - 1);
    const Runs carry = chain.exchange(ticket.tile, total, JoinRuns{}, Runs{});
    runs = JoinRuns{}(carry, from_lane_below(runs, Runs{}));
    if (lane_number() < kWarps) of_warps[lane_number()] = runs;
    if (lane_number() == 0 && ticket.tile + 1 == gridDim.x) {
      const Runs all = JoinRuns{}(carry, total);
      *found = all.begun;
      if (counts != nullptr && count > 0) counts[all.begun - 1] = count - all.last_start;
    }
  }
  __syncthreads();

  runs = of_warps[warp_number()];
#pragma unroll
  for (unsigned item = 0; item < kItems; ++item) {
    if ((starts[item] >> lane_number() & 1) != 0) {
      const Runs before = with(runs, starts[item] & ((1U << lane_number()) - 1), item);
      values[before.begun] = own[item];
      if (counts != nullptr && before.begun > 0)
        counts[before.begun - 1] = first + item * kWarpSize + lane_number() - before.last_start;
    }
    runs = with(runs, starts[item], item);
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
