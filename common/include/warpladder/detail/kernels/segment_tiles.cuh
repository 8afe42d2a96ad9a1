// Reduces or scans the segments of a flat array. A block takes one piece of the path into shared
// memory, and marks the cell at which each segment ends. A thread then walks a strip of cells
// twice: for its total since the last mark, and to leave the running totals in their place.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/kernels/segment_path.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Types>
struct SegmentShape : tuning::Segments {
  using State = typename Types::State;
  static_assert(sizeof(State) <= 32, "a segment's state may take at most 32 bytes");
  static constexpr unsigned kWidth =
      lesser(lesser(kSpanWidth<typename Types::In>, Types::kWidth), lesser(kFullWidth<State>, 4U));
  static constexpr unsigned kVectors = sizeof(State) <= 16 ? kNarrowVectors : 3;
  static constexpr unsigned kStrip = kVectors * kWidth;
  static constexpr unsigned kCells = kThreads * kStrip;
  /// A piece may start anywhere in a vector, and its last mark lies after its last element.
  static constexpr unsigned kPiece = kCells - kWidth;
  using Loaded = Vector<typename Types::In, kWidth>;
  using Cells = VectorOrElement<State, kWidth, true>;
  using Stored = VectorOrElement<typename Types::Out, kWidth, true>;
};

template <typename Job>
class SegmentTile {
  using Shape = SegmentShape<typename Job::Types>;
  using State = typename Job::State;
  using Offset = ElementAt<decltype(Job::path.offsets)>;
  static constexpr unsigned kWidth = Shape::kWidth;
  static constexpr unsigned kThreads = Shape::kThreads;

 public:
  __device__ SegmentTile(Job& job, unsigned number, State* cells)
      : piece(job.path.piece(number)),
        job_(job),
        cells_(cells),
        lead_(reinterpret_cast<std::uintptr_t>(job.input + piece.element) / sizeof(*job.input) %
              kWidth) {}

  /// Every cell that holds no element of a segment gets the identity. `marks` must be zero.
  __device__ void load(unsigned* marks) {
    const auto* first = job_.input + piece.element - lead_;
    const auto bound = [&](std::size_t segment) {
      const std::size_t element = job_.path.start_of(segment);
      return lead_ + clamped(element - lesser(element, piece.element), 0, piece.elements);
    };
    const unsigned from = bound(0);
    const unsigned end = bound(job_.path.segments);
    const Vectors whole(from, end);
    const auto loaded = load_share<Shape::kVectors>(
        [&](unsigned index) { return whole.has(own_vector(index)); },
        [&](unsigned index) { return Shape::Loaded::load(first + own_vector(index)); });
    for_each_end<false>(0, [&](unsigned /*end*/, Offset /*start*/, Offset element) {
      const unsigned cell = cell_of(element);
      atomicOr(marks + cell / Shape::kStrip, 1U << cell % Shape::kStrip);
    });
    const Vectors touched(from / kWidth * kWidth, end + kWidth - 1);
    whole.for_each_other(touched.from, touched.end, [&](unsigned cell) {
      cells_[cell] = from <= cell && cell < end ? job_.task.enter(first[cell]) : job_.task.identity;
    });
#pragma unroll
    for (unsigned index = 0; index < Shape::kVectors; ++index) {
      const auto items = loaded[index].unpack();
      if (whole.has(own_vector(index))) {
        vector_at(own_vector(index)) = Shape::Cells::pack(
            array_of<kWidth>([&](unsigned item) { return job_.task.enter(items[item]); }));
      } else if (!touched.has(own_vector(index))) {
        vector_at(own_vector(index)) = Shape::Cells::pack(filled<kWidth>(job_.task.identity));
      }
    }
  }

  /// Calls visit(state, whether it is marked) along this thread's strip, and may keep the results.
  template <bool Writes, typename Visit>
  __device__ __forceinline__ void walk(unsigned marks, Visit visit) {
#pragma unroll
    for (unsigned offset = 0; offset < Shape::kStrip; offset += kWidth) {
      auto& vector = vector_at(threadIdx.x * Shape::kStrip + offset);
      const auto items = typename Shape::Cells(vector).unpack();
      [[maybe_unused]] const auto results = array_of<kWidth>([&](unsigned item) -> State {
        return visit(items[item], (marks >> (offset + item) & 1) != 0);
      });
      if constexpr (Writes) vector = Shape::Cells::pack(results);
    }
  }

  __device__ void store_running() {
    auto* first = job_.output + piece.element - lead_;
    const unsigned end = lead_ + piece.elements;
    const Vectors whole(lead_, is_aligned_for<typename Shape::Stored>(first) ? end : lead_);
#pragma unroll
    for (unsigned index = 0; index < Shape::kVectors; ++index) {
      if (!whole.has(own_vector(index))) continue;
      const auto items = typename Shape::Cells(vector_at(own_vector(index))).unpack();
      Shape::Stored::pack(array_of<kWidth>([&](unsigned item) {
        return job_.task.leave(items[item]);
      })).store(first + own_vector(index));
    }
    whole.for_each_other(lead_, end,
                         [&](unsigned cell) { first[cell] = job_.task.leave(cells_[cell]); });
  }

  /// A marked cell has the total before it. `carry` is what came before the piece.
  __device__ void store_first_total(const State& carry) {
    const Offset* offsets = job_.path.offsets + piece.segment;
    store_total(0, offsets[0], offsets[1], job_.task.combine(carry, cells_[cell_of(offsets[1])]));
  }

  /// By all warps but the first, which looks back meanwhile.
  __device__ void store_later_totals() {
    for_each_end<true>(1, [&](unsigned end, Offset start, Offset element) {
      store_total(end, start, element, cells_[cell_of(element)]);
    });
  }

  Piece piece;

 private:
  /// The whole vectors in a range of cells.
  struct Vectors {
    unsigned from;
    unsigned end;

    __device__ Vectors(unsigned first, unsigned last)
        : from((first + kWidth - 1) / kWidth * kWidth),
          end(last > from ? last / kWidth * kWidth : from) {}

    [[nodiscard]] __device__ bool has(unsigned cell) const { return cell - from < end - from; }

    /// The other cells of a range around them.
    template <typename Visit>
    __device__ void for_each_other(unsigned first, unsigned last, Visit visit) const {
#pragma unroll 1
      for (unsigned index = first + threadIdx.x;; index += kThreads) {
        const unsigned cell = index < from ? index : index + (end - from);
        if (cell >= last) break;
        visit(cell);
      }
    }
  };

  __device__ void store_total(unsigned end, Offset start, Offset element, const State& total) {
    (job_.output + piece.segment)[end] =
        job_.result_of(element > start ? total : State(job_.task.identity),
                       static_cast<std::size_t>(element) - start);
  }

  __device__ static unsigned own_vector(unsigned index) {
    return (index * kThreads + threadIdx.x) * kWidth;
  }
  __device__ auto& vector_at(unsigned cell) {
    return *reinterpret_cast<typename Shape::Cells*>(cells_ + cell);
  }
  /// The end of a segment lies within its piece, unless the offsets are bad.
  [[nodiscard]] __device__ unsigned cell_of(Offset element) const {
    return lead_ + lesser(static_cast<unsigned>(element) - static_cast<unsigned>(piece.element),
                          piece.elements);
  }

  /// Calls visit(which of the piece's ends, its segment's start if wanted, its offset). So many
  /// ends, and so many warps, are `skipped`.
  template <bool WithStarts, typename Visit>
  __device__ __forceinline__ void for_each_end(unsigned skipped, Visit visit) const {
    constexpr unsigned kEnds =
        clamped(Shape::kEndBytes / sizeof(Offset), 1, 6) + (WithStarts ? 1 : 0);
    const unsigned step = kThreads - skipped * kWarpSize;
#pragma unroll 1
    for (unsigned first = threadIdx.x - skipped * (kWarpSize - 1); first < piece.ends;
         first += kEnds * step) {
      const Offset* offsets = job_.path.offsets + piece.segment + first;
      const auto load = [&](unsigned shift, unsigned end) {
        return load_share<kEnds>([&](unsigned index) { return first + index * step < end; },
                                 [&](unsigned index) { return offsets[index * step + shift]; });
      };
      const auto ends = load(1, piece.ends);
      const auto starts = load(0, WithStarts ? piece.ends : 0);
#pragma unroll
      for (unsigned index = 0; index < kEnds; ++index) {
        if (first + index * step >= piece.ends) break;
        visit(first + index * step, starts[index], ends[index]);
      }
    }
  }

  Job& job_;
  State* cells_;
  unsigned lead_;
};

template <typename Job>
__global__ void __launch_bounds__(tuning::Segments::kThreads,
                                  tuning::Segments::blocks_each(sizeof(typename Job::State)))
    segment_tiles(Job job) {
  using State = typename Job::State;
  using Shape = SegmentShape<typename Job::Types>;
  constexpr unsigned kWarps = Shape::kThreads / kWarpSize;
  __shared__ SharedArray<State, Shape::kCells, kVectorBytes> cells;
  __shared__ SharedArray<State, kWarps + 1> totals;
  __shared__ bool is_cut[kWarps];
  __shared__ unsigned marks[Shape::kThreads];
  auto& task = job.task;
  const Ticket ticket = take_ticket(job.tickets, [&] {
    marks[threadIdx.x] = 0;
    if (threadIdx.x != kWarpSize || blockIdx.x + Shape::kLeadPieces >= gridDim.x) return;
    // The whole block waits for these cuts, so they must be in L2 already.
    prefetch_sector(job.path.cuts + lesser(blockIdx.x + 4 * Shape::kLeadPieces, gridDim.x));
    const Piece later = job.path.piece(blockIdx.x + Shape::kLeadPieces);
    prefetch(job.input + later.element, later.elements);
    prefetch(job.path.offsets + later.segment, later.ends + 1);
  });
  const LookBack<State, kWarpSize> chain{job.slots, Shape::kSlotStride, gridDim.x, ticket.tag};
  if (warp_number() == 0) chain.prepare(ticket.tile);
  SegmentTile<Job> tile(job, ticket.tile, &cells[0]);
  const std::size_t first_start = job.path.start_of(tile.piece.segment);
  tile.load(marks);
  __syncthreads();

  // The total since the last mark: of each strip, each warp, and the piece.
  const unsigned own_marks = marks[threadIdx.x];
  State total = task.identity;
  tile.template walk<false>(own_marks, [&](const State& state, bool marked) {
    return total = marked ? state : State(task.combine(total, state));
  });
  const unsigned cuts = __ballot_sync(kAllLanes, own_marks != 0);
  const unsigned since_cut = __clz(static_cast<int>(cuts << (kWarpSize - 1 - lane_number())));
  total = scan_lanes(total, lesser(since_cut, lane_number()), task.combine);
  if (lane_number() == kWarpSize - 1) {
    totals[warp_number()] = total;
    is_cut[warp_number()] = cuts != 0;
  }
  State before = from_lane_below(total, task.identity);
  __syncthreads();
  const auto through = [&](State running, unsigned warps) {
    for (unsigned warp = 0; warp < warps; ++warp)
      running = is_cut[warp] ? State(totals[warp]) : State(task.combine(running, totals[warp]));
    return running;
  };

  const auto look_back = [&] {
    const bool restarts = tile.piece.ends > 0;
    // With no end, a reduction only has to hand on. The last of each group does that for all.
    const bool looks = Job::kScans || restarts || ticket.tile % kWarpSize == kWarpSize - 1;
    const unsigned origin =
        looks ? job.path.origin_of(tile.piece, ticket.tile, first_start) : ticket.tile;
    return chain.exchange(ticket.tile, through(task.identity, kWarps), task.combine, task.identity,
                          origin, restarts);
  };
  const bool continues_warp = (cuts & ((1U << lane_number()) - 1)) == 0;

  if constexpr (Job::kScans) {
    if (warp_number() == 0) {
      const State carry = look_back();
      if (lane_number() == 0) totals[kWarps] = carry;
    }
    __syncthreads();
    if (continues_warp) before = task.combine(through(totals[kWarps], warp_number()), before);
    // The strip's own total is kept apart, so that a float is not rounded at full size each time.
    State running = task.identity;
    tile.template walk<true>(own_marks, [&](const State& state, bool marked) {
      if (marked) before = running = task.identity;
      return task.combine(before, task.step(running, state));
    });
    __syncthreads();
    tile.store_running();
  } else {
    if (own_marks != 0) {
      if (continues_warp) before = task.combine(through(task.identity, warp_number()), before);
      tile.template walk<true>(own_marks, [&](const State& state, bool marked) {
        const State earlier = before;
        before = marked ? state : State(task.combine(before, state));
        return earlier;
      });
    }
    __syncthreads();
    if (warp_number() > 0) return tile.store_later_totals();
    const State carry = look_back();
    if (lane_number() == 0 && tile.piece.ends > 0) tile.store_first_total(carry);
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
