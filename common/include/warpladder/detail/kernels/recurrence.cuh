// The row scan of a recurrence's maps. A tile in which composing them could lose what a plain loop
// keeps is stepped through in order, once the value before it is known.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/kernels/scan_rows.cuh>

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

/// For the first warp. Turns each warp's total into the map just before that warp, and gives true;
/// or steps through the tile.
///
/// A stepped tile publishes its last value as a map that forgets what came before, so later tiles
/// compose as usual. If that value is too large for them, it publishes a scale of NaN. The rest of
/// the row then steps, each tile from the value that its neighbour leaves in a slot of its own.
template <typename Shape, typename Job>
__device__ bool compose_or_step(const Job& job, RowTile<Shape, Job>& tile,
                                typename Job::State* totals) {
  using Map = typename Job::State;
  const unsigned warps = blockDim.x / kWarpSize;
  const auto all_tame = [warps](const Map& map) {
    return __all_sync(kAllLanes, lane_number() >= warps || map.is_bounded()) != 0;
  };
  const Map running = tile.scan_warp_totals(totals);
  const Map total = shuffle_from(running, warps - 1);
  // Growth from tile to tile has no bound, and nor has what it makes of a rounding error.
  const bool grows = job.tickets != nullptr && std::fabs(total.scale) > Map::kOne;
  const bool publishes = all_tame(running) && !grows;
  Map carry = tile.look_back(total, publishes);
  const Map before = tile.before_warps(running, carry);
  if (publishes && all_tame(before)) {
    if (lane_number() < warps) totals[lane_number()] = before;
    return true;
  }

  const Ticket ticket = tile.ticket();
  const std::size_t own_slot =
      Shape::Tuning::kSlotStride * Shape::Chain::slots_for(gridDim.x) + ticket.tile;
  if (is_nan(carry.scale)) carry = job.slots[own_slot - 1].await(ticket.tag);
  const Map last{0, step_in_order(job, tile.rows(), tile.size(), carry.shift)};
  if (job.tickets != nullptr && lane_number() == 0) job.slots[own_slot].publish(last, ticket.tag);
  if (!publishes) tile.look_back(std::fabs(last.shift) >= Map::kMostShift ? Map{NAN, NAN} : last);
  return false;
}

template <typename Shape, typename Job>
__global__ void __launch_bounds__(Shape::Tuning::kMostWarps* kWarpSize, Shape::Tuning::kBlocksEach)
    solve_recurrence(Job job, unsigned tile_size) {
  using Map = typename Job::State;
  __shared__ SharedArray<Map, Shape::Tuning::kMostWarps> totals;
  auto tile = take_row_tile<Shape>(job, tile_size);
  auto vectors = tile.load();
  const Map total = tile.scan_span(vectors);
  bool bounded = true;
#pragma unroll
  for (const auto& vector : vectors.items) {
#pragma unroll
    for (const Map& map : vector.items) bounded &= map.is_bounded();
  }
  bounded = __all_sync(kAllLanes, bounded) != 0;
  if (lane_number() == 0) totals[warp_number()] = bounded ? total : Map{NAN, NAN};
  __syncthreads();
  const bool stepped = warp_number() == 0 && !compose_or_step(job, tile, &totals[0]);
  if (__syncthreads_or(stepped) == 0) tile.store(vectors, Map(totals[warp_number()]));
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
