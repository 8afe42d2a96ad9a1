// The column scan and the table of matrices with only a few columns, and the table of those with
// only a few rows.
//
// Call those few their lines. A tile takes a stretch of every line through shared memory, where it
// is cut into strips, one for each thread. Tall matrices lie end to end, and a tile may hold many.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/blocks/lines.cuh>
#include <warpladder/detail/kernels/scan_job.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

struct ThinPlan {
  unsigned lines;
  unsigned strips;   ///< of one line, in one tile
  unsigned room;     ///< the cells in those
  unsigned stretch;  ///< the elements in those: a wide matrix may leave a few cells over
  /// Of one matrix. That of a wide one is rounded up to whole tiles.
  std::size_t length;
  std::size_t tiles;
  bool also_across;  ///< from line to line
  SmallDivisor by_lines{lines};
  SmallDivisor by_strips{strips};
  SmallDivisor by_room{room};
};

template <typename Types>
struct ThinShape {
  using Tuning = tuning::ScanThin<typename Types::Held>;
  using Chain = LookBack<typename Types::State, Tuning::kGroup>;

  static constexpr ThinPlan plan(Matrices shape, bool tall, bool also_across) {
    const auto lines = static_cast<unsigned>(tall ? shape.columns : shape.rows);
    const unsigned strips = Tuning::kThreads / lines;
    const unsigned room = strips * Tuning::kStrip;
    const unsigned stretch = tall ? room : room - room % Tuning::kCacheLine;
    const std::size_t length = tall ? shape.rows : divide_up(shape.columns, stretch) * stretch;
    return {lines,      strips, room, stretch, length, divide_up(shape.count * length, stretch),
            also_across};
  }
};

/// One thread's view of its block's tile. In a tall matrix neighbouring threads walk neighbouring
/// lines, and in a wide one neighbouring strips of a line. The kernel has few instructions to spare
/// for each element, so it divides by multiplying.
template <bool Tall, typename Job>
class ThinTile {
  using State = typename Job::State;
  using Shape = ThinShape<typename Job::Types>;
  static constexpr unsigned kThreads = Shape::Tuning::kThreads;
  static constexpr unsigned kStrip = Shape::Tuning::kStrip;

 public:
  using Cells = SharedArray<State, kThreads * kStrip>;

  __device__ ThinTile(Job& job, const ThinPlan& plan, Ticket ticket, Cells& cells)
      : job_(job), plan_(plan), ticket_(ticket), cells_(cells) {}

  __device__ static void prefetch_tile(const Job& job, const ThinPlan& plan, unsigned tile) {
    if constexpr (Tall) {
      if (threadIdx.x > 0 || job.input_pitch > plan.lines) return;
      const Corner corner = corner_of(job, plan, tile);
      const std::size_t lowest = corner.row + (job.is_reversed() ? corner.size - 1 : 0);
      prefetch(job.input_at(lowest, 0), corner.size * plan.lines);
    } else {
      const Corner corner = corner_of(job, plan, tile);
      const auto [line, strip] = strip_of(plan);
      const unsigned position = strip * Shape::Tuning::kCacheLine;
      if (line < plan.lines && position < corner.size) {
        prefetch_sector(job.input_at(corner.row + line, corner.column + position));
      }
    }
  }

  __device__ void load() {
    using In = typename Job::In;
    const Corner corner = corner_of(job_, plan_, ticket_.tile);
    const In* first = job_.input_at(corner.row, corner.column);
    if (job_.tickets != nullptr && threadIdx.x < plan_.lines) chain().prepare(ticket_.tile);

    // Every load is issued before the first is used.
    Vector<In, 1> loaded[kStrip] = {};
    for_each(first, job_.input_pitch, corner.size,
             [&](unsigned step, bool inside, const In* address, State& /*cell*/) {
               if (inside) loaded[step] = Vector<In, 1>::load(address);
             });
    __syncwarp();  // or the compiler stores the first before it has loaded the last
    for_each(first, job_.input_pitch, corner.size,
             [&](unsigned step, bool inside, const In* /*address*/, State& cell) {
               cell = job_.task.enter(loaded[step].unpack()[0], inside);
             });
    __syncthreads();
  }

  /// A tall table goes from line to line before its lines are scanned.
  __device__ void scan_across() {
    for (unsigned position = threadIdx.x; position < plan_.stretch; position += kThreads) {
      State* cell = &tall_cell(0, position);
      State running = *cell;
#pragma unroll 4
      for (unsigned line = 1; line < plan_.lines; ++line) {
        cell += kStrip;
        *cell = running = job_.task.combine(running, *cell);
      }
    }
    __syncthreads();
  }

  /// A wide one does so here, on its way out.
  __device__ void store() {
    using Out = typename Job::Out;
    auto& task = job_.task;
    const Corner corner = corner_of(job_, plan_, ticket_.tile);
    Out* first = job_.output_at(corner.row, corner.column);
    if constexpr (Tall) {
      for_each<Shape::Tuning::kStoresUnrolled>(
          first, job_.output_pitch, corner.size,
          [&](unsigned /*step*/, bool inside, Out* address, const State& cell) {
            if (inside) *address = task.leave(cell);
          });
    } else {
      for (unsigned position = threadIdx.x; position < corner.size; position += kThreads) {
        const State* cell = &cells_[position];
        Out* address = first + position;
        State running = task.identity;
#pragma unroll 4
        for (unsigned line = 0; line < plan_.lines; ++line) {
          running = task.combine(running, *cell);
          *address = task.leave(running);
          cell += plan_.room;
          address += job_.output_pitch;
        }
      }
    }
  }

  __device__ void scan_lines() {
    __shared__ SharedArray<State, 2 * kThreads> totals;
    __shared__ SharedArray<State, Shape::Tuning::kMostLines> carries;
    auto& task = job_.task;
    const LinesInTile matrices(plan_.length, ticket_.tile, plan_.stretch);
    const unsigned thread = threadIdx.x;
    const bool has_strip = thread < plan_.strips * plan_.lines;
    const auto [line, strip] = strip_of(plan_);
    const unsigned place = Tall ? matrices.at(strip * kStrip).place : 0;
    const unsigned hop = Tall ? plan_.lines : 1;  // to the line's next strip

    State total = task.identity;
    if (has_strip) {
      walk(
          place, matrices.length, [&] { total = task.identity; },
          [&](const State& cell) { total = task.combine(total, cell); });
    }

    // Each step doubles the strips that a total covers, back to where its matrix starts.
    unsigned reach = strip;
    if constexpr (Tall) {
      const bool whole = place + kStrip <= matrices.length;
      reach = whole ? lesser(strip, (place + kStrip - 1) / kStrip) : 0;
    }
    unsigned side = 0;
    for (unsigned distance = 1;; distance *= 2, side = kThreads - side) {
      totals[side + thread] = total;
      __syncthreads();
      if (distance >= plan_.strips) break;
      if (distance <= reach) total = task.combine(totals[side + thread - distance * hop], total);
    }

    if (job_.tickets != nullptr && thread < plan_.lines) {
      const unsigned last = (Tall ? thread : thread * plan_.strips) + (plan_.strips - 1) * hop;
      carries[thread] = chain().exchange(ticket_.tile, totals[side + last], task.combine,
                                         task.identity, matrices.first_tile(), matrices.restarts());
    }
    __syncthreads();

    if (has_strip) {
      State before = task.start;
      if (strip * kStrip < matrices.continued) before = task.combine(before, carries[line]);
      if (strip > 0) before = task.combine(before, totals[side + thread - hop]);
      // The strip's own total is kept apart, so that a float is rounded once at full size.
      State running = task.identity;
      const auto restart = [&] {
        before = task.start;
        running = task.identity;
      };
      walk(place, matrices.length, restart,
           [&](State& cell) { cell = task.combine(before, task.step(running, cell)); });
    }
    __syncthreads();
  }

 private:
  /// A tile's first element, and how far the tile runs along the lines.
  struct Corner {
    std::size_t row;
    std::size_t column;
    unsigned size;
  };

  __device__ static Corner corner_of(const Job& job, const ThinPlan& plan, unsigned tile) {
    const auto size = [&](std::size_t left) { return clamped(left, 0, plan.stretch); };
    const std::size_t start = std::size_t{tile} * plan.stretch;
    if constexpr (Tall) {
      return {start, 0, size(job.shape.count * plan.length - start)};
    } else {
      const std::size_t column = start % plan.length;
      return {start / plan.length * plan.lines, column, size(job.shape.columns - column)};
    }
  }

  [[nodiscard]] __device__ typename Shape::Chain chain() const {
    return {job_.slots + threadIdx.x, plan_.lines, gridDim.x, ticket_.tag};
  }

  __device__ State& tall_cell(unsigned line, unsigned position) {
    constexpr SmallDivisor kByStrip(kStrip);
    const unsigned skipped = kByStrip.into(position) * ((plan_.lines - 1) * kStrip);
    return cells_[line * kStrip + position + skipped];
  }

  /// This thread's line, and its strip there.
  __device__ static Cursor strip_of(const ThinPlan& plan) {
    const unsigned round = (Tall ? plan.by_lines : plan.by_strips).into(threadIdx.x);
    const unsigned rest = threadIdx.x - round * (Tall ? plan.lines : plan.strips);
    return Tall ? Cursor{rest, round} : Cursor{round, rest};
  }

  /// Calls visit(step, inside the matrix, address, cell) for this thread's share of the cells, such
  /// that neighbouring threads get neighbours in memory.
  template <unsigned Unroll = kStrip, typename T, typename Visit>
  __device__ void for_each(T* first, std::ptrdiff_t pitch, unsigned size, Visit visit) {
    if constexpr (Tall) {
      if (threadIdx.x >= plan_.strips * plan_.lines) return;
      const auto [line, strip] = strip_of(plan_);
      if (plan_.lines * sizeof(T) >= Shape::Tuning::kLeastRowBytes) {
        const unsigned top = strip * kStrip;
        const int left = static_cast<int>(size - top);
        T* address = first + top * pitch + line;
#pragma unroll
        for (int step = 0; step < int{kStrip}; ++step, address += pitch) {
          visit(step, step < left, address, cells_[threadIdx.x * kStrip + step]);
        }
      } else {
        unsigned position = strip;
        T* address = first + position * pitch + line;
#pragma unroll Unroll
        for (unsigned step = 0; step < kStrip; ++step) {
          visit(step, position < size, address, tall_cell(line, position));
          position += plan_.strips;
          address += plan_.strips * pitch;
        }
      }
    } else {
      const std::ptrdiff_t gap = pitch - plan_.room;
      T* own = first + threadIdx.x;
#pragma unroll Unroll
      for (unsigned step = 0; step < kStrip; ++step) {
        const unsigned index = step * kThreads + threadIdx.x;
        const unsigned line = plan_.by_room.into(index);
        const bool inside = line < plan_.lines && index - line * plan_.room < size;
        visit(step, inside, own + line * gap + step * kThreads, cells_[index]);
      }
    }
  }

  /// Calls visit(cell) along this thread's strip, which starts at `place` in a matrix of `length`.
  /// Calls restart() before the first cell of each tall matrix.
  template <typename Restart, typename Visit>
  __device__ void walk(unsigned place, unsigned length, Restart restart, Visit visit) {
    State* cells = &cells_[threadIdx.x * kStrip];
    if (!Tall || place + kStrip <= length) {
      if (Tall && place == 0) restart();
#pragma unroll
      for (unsigned item = 0; item < kStrip; ++item) visit(cells[item]);
    } else {
#pragma unroll 1
      for (unsigned item = 0; item < kStrip; ++item) {
        if (place == 0) restart();
        visit(cells[item]);
        place = place + 1 == length ? 0 : place + 1;
      }
    }
  }

  Job& job_;
  const ThinPlan& plan_;
  Ticket ticket_;
  Cells& cells_;
};

template <bool Tall, typename Job,
          typename Tuning = typename ThinShape<typename Job::Types>::Tuning>
__global__ void __launch_bounds__(Tuning::kThreads, Tuning::blocks_each(Tall))
    scan_thin(Job job, ThinPlan plan) {
  using Tile = ThinTile<Tall, Job>;
  __shared__ typename Tile::Cells cells;
  const Ticket ticket = start_tile(job, plan.stretch * plan.lines,
                                   [&](unsigned ahead) { Tile::prefetch_tile(job, plan, ahead); });
  Tile tile(job, plan, ticket, cells);
  tile.load();
  if (Tall && plan.also_across) tile.scan_across();
  tile.scan_lines();
  tile.store();
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
