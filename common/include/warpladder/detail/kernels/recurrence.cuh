// A tile in which composing a recurrence's maps could lose what a plain loop
// keeps is stepped through in order, once the value before it is known.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/kernels/row_chain.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// One warp takes `size` steps from `h`, and gives the last value.
template <typename Job, typename Number>
__device__ Number step_in_order(const Job& job, const LinesInTile& rows, unsigned size, Number h) {
#pragma unroll 1
  for (unsigned first = 0; first < size; first += kWarpSize) {
    const unsigned offset = first + lane_number();
    const unsigned line = rows.at(offset).line;
    const std::size_t row = rows.first_line + line;
    const std::size_t column = rows.first_place + offset - line * job.shape.columns;
    Number a = 1;
    Number b = 0;
    if (offset < size) {
      a = widen(*job.input_at(row, column));
      b = widen(job.task.second[job.input_at(row, column) - job.input]);
      if (column == 0) b += a * (job.task.starts == nullptr ? 0 : widen(job.task.starts[row]));
    }
    const unsigned begins = __ballot_sync(kAllLanes, offset < size && column == 0);
    Number own = 0;
#pragma unroll 8
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      const Number term = shuffle_from(b, lane);
      const Number next = multiply_add(shuffle_from(a, lane), h, term);
      h = (begins >> lane & 1) != 0 ? term : next;
      if (lane == lane_number()) own = h;
    }
    if (offset < size) *job.output_at(row, column) = convert<typename Job::Out>(own);
  }
  return h;
}

/// Settles a tile as AlwaysCombining does, or else steps through it.
///
/// A stepped tile publishes its last value as a map that forgets what came before, so later tiles
/// compose as usual. If that value is too large for them, it publishes a scale of NaN. The rest of
/// the row then steps, each tile from the value that its neighbour leaves in its spare slot.
template <typename Map>
struct ComposingOrStepping {
  static constexpr bool kMayStore = true;

  __device__ static bool admits(const Map& map) { return map.is_bounded(); }
  __device__ static Map vouched(const Map& total, bool admitted) {
    return __all_sync(kAllLanes, admitted) != 0 ? total : Map{NAN, NAN};
  }

  template <typename Chain>
  __device__ static bool is_final(const Chain& chain, const Map& running) {
    // Growth from tile to tile has no bound, and nor has what it makes of a rounding error.
    const auto scale = shuffle_from(running.scale, chain.warps - 1);
    const bool grows = chain.job.tickets != nullptr && std::fabs(scale) > Map::kOne;
    return all_admitted(running, chain.warps) && !grows;
  }

  template <typename Chain>
  __device__ static bool settle(const Chain& chain, const Map& running, Map* totals) {
    const bool publishes = is_final(chain, running);
    Map carry = chain.exchange(shuffle_from(running, chain.warps - 1), publishes);
    auto& task = chain.job.task;
    Map before = from_lane_below(running, task.identity);
    if (chain.continues()) before = task.combine(carry, before);
    before = task.combine(task.start, before);
    if (publishes && all_admitted(before, chain.warps)) {
      if (lane_number() < chain.warps) totals[lane_number()] = before;
      return false;
    }

    if (is_nan(carry.scale)) carry = (chain.spare_slot - 1)->await(chain.tag);
    const Map last{0, step_in_order(chain.job, chain.rows, chain.size, carry.shift)};
    if (chain.job.tickets != nullptr && lane_number() == 0)
      chain.spare_slot->publish(last, chain.tag);
    if (!publishes)
      chain.exchange(std::fabs(last.shift) >= Map::kMostShift ? Map{NAN, NAN} : last, true);
    return true;
  }

 private:
  __device__ static bool all_admitted(const Map& map, unsigned warps) {
    return __all_sync(kAllLanes, lane_number() >= warps || admits(map)) != 0;
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
