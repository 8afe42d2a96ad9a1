// In a tile of a row scan, one warp turns each warp's total into the running total just before that
// warp. It has a lane for each.
#pragma once

#include <cuda_runtime.h>

#include <warpladder/detail/blocks/lines.cuh>
#include <warpladder/detail/kernels/scan_job.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// Each of `warps` has `Shape::kSpan` neighbouring elements. `Exchange` is called with the tile's
/// total and whether to publish it, and gives the total of its first row in earlier tiles.
template <typename Shape, typename Job, typename Exchange>
struct RowChain {
  using State = typename Job::State;

  Job& job;
  const LinesInTile& rows;
  unsigned size;
  unsigned warps;
  unsigned tag;
  /// The tile's own, if the task has asked for spare slots.
  Slot<State>* spare_slot;
  Exchange exchange;

  /// The running total at the end of each warp, from within this tile alone.
  __device__ State scan_warp_totals(const State* totals) const {
    const unsigned lane = lane_number();
    const unsigned reach = rows.at((lane + 1) * Shape::kSpan - 1).place / Shape::kSpan;
    State running = job.task.identity;
    if (lane < warps) running = totals[lane];
    return scan_lanes<Shape::kMostWarps>(running, lesser(lane, reach), job.task.combine);
  }

  /// Whether this lane's warp starts in a row that began in an earlier tile.
  [[nodiscard]] __device__ bool continues() const {
    return lane_number() * Shape::kSpan < rows.continued;
  }
};

/// A task's `Settling`, where states can always be combined. recurrence.cuh has the other.
struct AlwaysCombining {
  static constexpr bool kMayStore = false;

  /// Whether a state may be combined with others. A warp that has met one that may not, spoils its
  /// total.
  template <typename State>
  __device__ static bool admits(const State& /*state*/) {
    return true;
  }
  template <typename State>
  __device__ static State vouched(const State& total, bool /*admitted*/) {
    return total;
  }
  /// Whether the tile's total can be published before its look-back.
  template <typename Chain, typename State>
  __device__ static bool is_final(const Chain& /*chain*/, const State& /*running*/) {
    return true;
  }

  /// True if it has stored the tile itself.
  template <typename Chain, typename State>
  __device__ static bool settle(const Chain& chain, const State& running, State* totals) {
    auto& task = chain.job.task;
    State before = from_lane_below(running, task.identity);
    if (chain.job.tickets != nullptr) {
      const State carry = chain.exchange(shuffle_from(running, chain.warps - 1), true);
      if (chain.continues()) before = task.combine(carry, before);
    }
    if (lane_number() < chain.warps) totals[lane_number()] = task.combine(task.start, before);
    return false;
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
