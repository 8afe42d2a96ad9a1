// Scans long rows in a ring of tiles. A thread walks a strip of neighbouring elements twice: for
// its total, and then to leave the results in its place. At most one row starts in a tile.
#pragma once

#include <cuda_runtime.h>

#include <warpladder/detail/kernels/row_chain.cuh>
#include <warpladder/detail/tile/ring.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Types>
struct ScanRingShape : tuning::ScanRing<Types::kSources> {
  using In = typename Types::In;
  using Tuning = tuning::ScanRing<Types::kSources>;
  /// Results take the place of the elements.
  static constexpr bool kSuits = sizeof(In) == sizeof(typename Types::Out) &&
                                 Types::kWidth * sizeof(In) == kVectorBytes &&
                                 sizeof(typename Types::State) <= 16;
  static constexpr unsigned kStrip = Tuning::kVectors * Types::kWidth;
  static constexpr unsigned kSpan = kWarpSize * kStrip;
  static constexpr unsigned kTile = Tuning::kThreads * kStrip;
  static constexpr unsigned kMostWarps = Tuning::kThreads / kWarpSize;
  static constexpr unsigned kElementBytes = Types::kSources * sizeof(In);
};

template <typename Job>
struct ScanInRing {
  using Shape = ScanRingShape<typename Job::Types>;
  using Access = ScanAccess<typename Job::Types, true>;
  using State = typename Job::State;
  using Out = typename Job::Out;
  using Settling = typename Job::Settling;
  using Totals = Follower<State, Shape::kFollowed>;
  using Place = RingSlot<ScanInRing>;

  struct Notes {
    SharedArray<State, Shape::kThreads> lanes_before;
    SharedArray<State, Shape::kMostWarps> of_warps;
    SharedArray<LinesInTile, 1> rows;
    unsigned first_tile;
    bool is_stored;
  };

  Job job;
  std::size_t tiles = divide_up(job.shape.rows * job.shape.columns, Shape::kTile);

  [[nodiscard]] __host__ __device__ auto sources() const { return job.sources(); }

  [[nodiscard]] __device__ auto follower() const { return Totals(job.slots, job.task.identity); }

  __device__ void begin(Place& slot) {
    slot.notes.rows[0] = {job.shape.columns, slot.ticket.tile, Shape::kTile};
    follower().prepare(slot.ticket.tile);
  }

  __device__ void summarise(Place& slot, unsigned thread) {
    auto& task = job.task;
    State total = task.identity;
    bool admitted = true;
    walk<false>(slot, thread, [&](const State& state, bool starts_row) {
      total = starts_row ? state : State(task.combine(total, state));
      admitted &= Settling::admits(total);
      return total;
    });
    const unsigned lanes_in_row = thread - slot.notes.rows[0].continued / Shape::kStrip;
    total = scan_lanes(total, lesser(lane_number(), lanes_in_row), task.combine);
    slot.notes.lanes_before[thread] = from_lane_below(total, task.identity);
    total = Settling::vouched(total, admitted && Settling::admits(total));
    if (lane_number() == kWarpSize - 1) slot.notes.of_warps[thread / kWarpSize] = total;
  }

  __device__ void publish(Place& slot) {
    const auto chain = chain_of(slot, nullptr);
    const State running = chain.scan_warp_totals(&slot.notes.of_warps[0]);
    if (lane_number() < Shape::kMostWarps) slot.notes.of_warps[lane_number()] = running;
    const State total = shuffle_from(running, Shape::kMostWarps - 1);
    if (Settling::is_final(chain, running)) follower().publish(slot.ticket, total);
    if (lane_number() == 0) slot.notes.first_tile = chain.rows.first_tile();
  }

  __device__ void settle(Place& slot, Totals& totals) {
    // A total that was final has been published already.
    bool is_published = true;
    const auto chain = chain_of(slot, [&](const State& total, bool publishes) {
      if (publishes && !is_published) totals.publish(slot.ticket, total);
      is_published = publishes;
      return totals.before(slot.ticket, slot.notes.first_tile, job.task.combine);
    });
    State running = job.task.identity;
    if (lane_number() < Shape::kMostWarps) running = slot.notes.of_warps[lane_number()];
    const bool is_stored = Settling::settle(chain, running, &slot.notes.of_warps[0]);
    if (lane_number() == 0) slot.notes.is_stored = is_stored;
  }

  __device__ void finish(Place& slot, unsigned thread) {
    if (Settling::kMayStore && slot.notes.is_stored) return;
    auto& task = job.task;
    const unsigned first = thread / kWarpSize * Shape::kSpan;
    const bool in_new_row = slot.notes.rows[0].continued - first < lane_number() * Shape::kStrip;
    State before = in_new_row ? State(task.start) : State(slot.notes.of_warps[thread / kWarpSize]);
    before = task.combine(before, slot.notes.lanes_before[thread]);
    // The strip's own total is kept apart, so that a float is not rounded at full size each time.
    State running = task.identity;
    walk<true>(slot, thread, [&](const State& state, bool starts_row) -> State {
      if (starts_row) {
        before = task.start;
        running = task.identity;
      }
      return task.combine(before, task.step(running, state));
    });
    __syncwarp();
    store_span<Shape::kVectors>(job.output + slot.start() + first, results_in(slot) + first,
                                slot.size - lesser(slot.size, first));
  }

 private:
  template <typename Exchange>
  __device__ RowChain<Shape, Job, Exchange> chain_of(Place& slot, Exchange exchange) {
    return {job,
            slot.notes.rows[0],
            slot.size,
            Shape::kMostWarps,
            slot.ticket.tag,
            job.slots + Totals::slots_for(tiles) + slot.ticket.tile,
            exchange};
  }
  __device__ static Out* results_in(Place& slot) { return reinterpret_cast<Out*>(&slot.bytes[0]); }

  /// Calls visit(state, whether a row starts there) along this thread's strip.
  template <bool Writes, typename Visit>
  __device__ __forceinline__ void walk(Place& slot, unsigned thread, Visit visit) {
    const LinesInTile& rows = slot.notes.rows[0];
    const unsigned first = thread * Shape::kStrip;
    const auto take_vector = [&](unsigned offset, unsigned row_start, unsigned size) {
      const auto items = slot.arrays(sources()).map(
          [&](const auto* array) { return Access::Loaded::load(array + first + offset).unpack(); });
      [[maybe_unused]] const auto results = array_of<Access::kWidth>([&](unsigned item) {
        State state = items.apply([&](const auto&... each) {
          return job.task.enter(each[item]..., offset + item < size);
        });
        const bool starts_row = offset + item == row_start && offset + item < size;
        if (starts_row)
          state = job.task.begin_row(state, rows.first_line + (rows.continued > 0 ? 1 : 0));
        [[maybe_unused]] const State result = visit(state, starts_row);
        if constexpr (Writes) {
          return job.task.leave(result);
        } else {
          return 0;
        }
      });
      if constexpr (Writes) {
        *reinterpret_cast<typename Access::Stored*>(results_in(slot) + first + offset) =
            Access::Stored::pack(results);
      }
    };
    if (rows.continued - first >= Shape::kStrip && first + Shape::kStrip <= slot.size) {
#pragma unroll
      for (unsigned offset = 0; offset < Shape::kStrip; offset += Access::kWidth) {
        take_vector(offset, Shape::kStrip, Shape::kStrip);
      }
    } else {
#pragma unroll 1
      for (unsigned offset = 0; first + offset < slot.size && offset < Shape::kStrip;
           offset += Access::kWidth) {
        take_vector(offset, rows.continued - first, slot.size - first);
      }
    }
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
