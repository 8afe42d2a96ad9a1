// Scans rows of any length. The matrix is cut into tiles as if it were one flat array, and the scan
// restarts wherever a row does, so no shape leaves a thread idle.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/kernels/row_chain.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

enum class RowLayout {
  kDense,
  kReversed,  ///< dense, and scanned from its last element
  kPadded,    ///< with gaps between rows, which are whole numbers of vectors
};

template <typename Types, bool Wide, RowLayout Layout = RowLayout::kDense>
struct RowShape : ScanAccess<Types, Wide> {
  using Tuning = tuning::ScanRows<typename Types::Held, Types::kSources>;
  using ScanAccess<Types, Wide>::kWidth;

  static constexpr unsigned kMostWarps = Tuning::kMostWarps;
  static constexpr bool kReversed = Layout == RowLayout::kReversed;
  static constexpr bool kPadded = Layout == RowLayout::kPadded;
  static constexpr unsigned kVectors = Tuning::template kVectors<kWidth>;
  /// The neighbouring elements that a warp holds: in one vector of each lane, and in all.
  static constexpr unsigned kStep = kWarpSize * kWidth;
  static constexpr unsigned kSpan = kStep * kVectors;

  /// The lowest address of the `count` elements that come `index` after `first` in the scan.
  template <typename T>
  __host__ __device__ static T* after(T* first, std::size_t index, unsigned count = 1) {
    return kReversed ? first - index - (count - 1) : first + index;
  }

  /// From the order of memory to that of the scan, or back.
  __device__ static constexpr unsigned in_order(unsigned item) {
    return kReversed ? kWidth - 1 - item : item;
  }
};

/// Scans a vector from each lane; this lane's starts at `column`. `carry` is the running total just
/// before the first lane's vector, and becomes the one at the end of the last lane's.
template <typename Combine, typename State, unsigned Width>
__device__ void scan_vectors(Combine& combine, Array<State, Width>& items, unsigned column,
                             unsigned columns, State& carry) {
  unsigned last = column;
#pragma unroll
  for (unsigned item = 1; item < Width; ++item) {
    last = last + 1 == columns ? 0 : last + 1;
    if (last > 0) items[item] = combine(items[item - 1], items[item]);
  }

  const unsigned vectors_before = last / Width;
  State total = scan_lanes(items[Width - 1], lesser(lane_number(), vectors_before), combine);
  if (vectors_before > lane_number()) total = combine(carry, total);
  const State before = from_lane_below(total, carry);
  carry = shuffle_from(total, kWarpSize - 1);
#pragma unroll
  for (unsigned item = 0; item + 1 < Width; ++item) {
    if (column > 0 && column + item < columns) items[item] = combine(before, items[item]);
  }
  items[Width - 1] = total;
}

/// One thread's view of its block's tile.
template <typename Shape, typename Job>
class RowTile {
  using State = typename Job::State;
  using Loaded = typename Shape::Loaded;
  using Chain = LookBack<State, kWarpSize>;
  static constexpr unsigned kWidth = Shape::kWidth;

 public:
  using Vectors = Array<typename Shape::States, Shape::kVectors>;

  __device__ RowTile(Job& job, unsigned tile_size, Ticket ticket)
      : job_(job),
        ticket_(ticket),
        rows_(job.shape.columns, ticket.tile, tile_size),
        size_(size_of(job, ticket.tile, tile_size)),
        own_(rows_.at(own_offset())) {}

  __device__ static unsigned size_of(const Job& job, std::size_t tile, unsigned tile_size) {
    return clamped(job.shape.rows * job.shape.columns - tile * tile_size, 0, tile_size);
  }

  __device__ Vectors load() {
    const auto loaded = job_.sources().map([&](const auto* source) { return load_from(source); });
    Vectors vectors = array_of<Shape::kVectors>([&](unsigned index) {
      return array_of<kWidth>([&](unsigned item) {
        const bool inside = own_offset() + index * Shape::kStep + item < size_;
        return loaded.apply([&](const auto&... each) {
          return job_.task.enter(each[index].unpack()[Shape::in_order(item)]..., inside);
        });
      });
    });
    if (!job_.task.has_row_starts()) return vectors;
    for_each_vector([&](unsigned index, unsigned offset, Cursor cursor) {
#pragma unroll
      for (unsigned item = 0; item < kWidth; ++item, cursor.advance({0, 1}, rows_.length)) {
        if (cursor.place > 0 || offset + item >= size_) continue;
        vectors[index][item] =
            job_.task.begin_row(vectors[index][item], rows_.first_line + cursor.line);
      }
    });
    return vectors;
  }

  /// Scans the warp's span as if nothing came before it, and gives the total at its end.
  __device__ State scan_span(Vectors& vectors) {
    State carry = job_.task.identity;
    if (warp_column() + Shape::kSpan <= rows_.length) {
      // No row starts after this warp's first element; the constants compile the tests away.
#pragma unroll
      for (auto& vector : vectors.items) {
        scan_vectors(job_.task.combine, vector, Shape::kStep, 3 * Shape::kStep, carry);
      }
    } else {
      for_each_vector([&](unsigned index, unsigned /*offset*/, Cursor cursor) {
        scan_vectors(job_.task.combine, vectors[index], cursor.place, rows_.length, carry);
      });
    }
    return carry;
  }

  /// Gives each element of the scanned span the value of the one before it in its row.
  __device__ void make_exclusive(Vectors& vectors) {
    const State& identity = job_.task.identity;
    State carry = identity;
    for_each_vector([&](unsigned index, unsigned /*offset*/, Cursor cursor) {
      const auto items = vectors[index];
      const State below = from_lane_below(items[kWidth - 1], carry);
      carry = shuffle_from(items[kWidth - 1], kWarpSize - 1);
      unsigned column = cursor.place;
#pragma unroll
      for (unsigned item = 0; item < kWidth; ++item) {
        vectors[index][item] = item == 0 ? below : items[item - 1];
        if (column == 0) vectors[index][item] = identity;
        column = column + 1 == rows_.length ? 0 : column + 1;
      }
    });
  }

  [[nodiscard]] __device__ auto chain() const {
    const auto exchange = [this](const State& total, bool publishes) -> State {
      if (job_.tickets == nullptr) return job_.task.identity;
      return look_back().exchange(ticket_.tile, total, job_.task.combine, job_.task.identity,
                                  rows_.first_tile(), rows_.restarts(), publishes);
    };
    auto* spare = job_.slots + Shape::Tuning::kSlotStride * Chain::slots_for(gridDim.x);
    return RowChain<Shape, Job, decltype(exchange)>{
        job_, rows_, size_, blockDim.x / kWarpSize, ticket_.tag, spare + ticket_.tile, exchange};
  }

  /// `before` counts for the elements up to the first row start in this warp's span.
  __device__ void store(const Vectors& vectors, const State& before) {
    auto& task = job_.task;
    const unsigned column = warp_column();
    const unsigned open_end =
        warp_number() * Shape::kSpan + (column == 0 ? 0 : rows_.length - column);
    auto* first = first_in(job_.output, job_.output_pitch);
    for_each_vector([&](unsigned index, unsigned offset, Cursor cursor) {
      if (offset >= size_) return;
      const auto stored = Shape::Stored::pack(array_of<kWidth>([&](unsigned place) {
        const unsigned item = Shape::in_order(place);
        const State earlier = offset + item < open_end ? State(before) : State(task.start);
        return task.leave(task.combine(earlier, vectors[index][item]));
      }));
      auto* address = vector_at(first, job_.output_pitch, index, cursor);
      if (Shape::kPadded || offset + kWidth <= size_) {
        stored.store(address);
      } else {
        stored.store_part(address, ragged_from(), ragged_from() + size_ % kWidth);
      }
    });
  }

 private:
  __device__ auto load_from(const typename Job::In* input) const {
    Array<Loaded, Shape::kVectors> loaded = {};
    const auto* first = first_in(input, job_.input_pitch);
    for_each_vector([&](unsigned index, unsigned offset, Cursor cursor) {
      if (offset + kWidth > size_) return;
      loaded[index] = Loaded::load(vector_at(first, job_.input_pitch, index, cursor));
    });
    if (input == job_.input && job_.tickets != nullptr && warp_number() == 0)
      look_back().prepare(ticket_.tile);

    // Kept apart from the other loads, which would each wait for this one's registers.
    if (const unsigned index = ragged_vector(); index < Shape::kVectors) {
      const Loaded part = Loaded::load_part(vector_at(first, 0, index, {}), ragged_from(),
                                            ragged_from() + size_ % kWidth);
#pragma unroll
      for (unsigned one = 0; one < Shape::kVectors; ++one) {
        loaded[one] = one == index ? Loaded(part) : Loaded(loaded[one]);
      }
    }
    return loaded;
  }

  __device__ static unsigned own_offset() {
    return warp_number() * Shape::kSpan + lane_number() * kWidth;
  }
  [[nodiscard]] __device__ unsigned warp_column() const { return shuffle_from(own_.place, 0); }

  [[nodiscard]] __device__ Chain look_back() const {
    return {job_.slots, Shape::Tuning::kSlotStride, gridDim.x, ticket_.tag};
  }

  /// Which of this thread's vectors the matrix ends within; if none, a number past them.
  [[nodiscard]] __device__ unsigned ragged_vector() const {
    const unsigned distance = size_ / kWidth * kWidth - own_offset();
    const bool is_own = !Shape::kPadded && size_ % kWidth > 0 && distance % Shape::kStep == 0;
    return is_own ? distance / Shape::kStep : Shape::kVectors;
  }
  [[nodiscard]] __device__ unsigned ragged_from() const {
    return Shape::kReversed ? kWidth - size_ % kWidth : 0;
  }

  [[nodiscard]] __device__ std::size_t gap(std::ptrdiff_t pitch) const {
    return Shape::kPadded ? pitch - job_.shape.columns : 0;
  }
  template <typename T>
  __device__ T* first_in(T* matrix, std::ptrdiff_t pitch) const {
    return Shape::after(matrix, rows_.start + rows_.first_line * gap(pitch) + own_offset());
  }
  template <typename T>
  __device__ T* vector_at(T* first, std::ptrdiff_t pitch, unsigned index, Cursor cursor) const {
    return Shape::after(first, index * Shape::kStep + cursor.line * gap(pitch), kWidth);
  }

  /// Calls visit(index, offset in the tile, cursor) for each of this thread's vectors.
  template <typename Visit>
  __device__ void for_each_vector(Visit visit) const {
    const Cursor step = Cursor::at(Shape::kStep, rows_.length);
    Cursor cursor{own_.line, compiler_barrier(own_.place)};
#pragma unroll
    for (unsigned index = 0; index < Shape::kVectors; ++index) {
      visit(index, own_offset() + index * Shape::kStep, cursor);
      cursor.advance(step, rows_.length);
    }
  }

  Job& job_;
  Ticket ticket_;
  LinesInTile rows_;
  unsigned size_;
  Cursor own_;
};

template <typename Shape, typename Job>
__global__ void __launch_bounds__(Shape::kMostWarps* kWarpSize, Shape::Tuning::kBlocksEach)
    scan_row_tiles(Job job, unsigned tile_size) {
  using State = typename Job::State;
  using Settling = typename Job::Settling;
  __shared__ SharedArray<State, Shape::kMostWarps> totals;
  RowTile<Shape, Job> tile(job, tile_size, start_tile(job, tile_size, [&](std::size_t ahead) {
                             if (threadIdx.x > 0 || (Shape::kPadded && job.has_gaps())) return;
                             const unsigned size =
                                 RowTile<Shape, Job>::size_of(job, ahead, tile_size);
                             job.sources().apply([&](const auto*... from) {
                               (prefetch(Shape::after(from, ahead * tile_size, size), size), ...);
                             });
                           }));
  auto vectors = tile.load();
  State total = tile.scan_span(vectors);
  bool admitted = true;
#pragma unroll
  for (const auto& vector : vectors.items) {
#pragma unroll
    for (const State& state : vector.items) admitted &= Settling::admits(state);
  }
  total = Settling::vouched(total, admitted);
  if (lane_number() == 0) totals[warp_number()] = total;
  if (Job::Types::kSources == 1 && job.task.exclusive) tile.make_exclusive(vectors);
  __syncthreads();

  bool is_stored = false;
  if (warp_number() == 0) {
    const auto chain = tile.chain();
    is_stored = Settling::settle(chain, chain.scan_warp_totals(&totals[0]), &totals[0]);
  }
  if constexpr (Settling::kMayStore) {
    if (__syncthreads_or(is_stored) != 0) return;
  } else {
    __syncthreads();
  }
  tile.store(vectors, State(totals[warp_number()]));
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
