// What the scan kernels share: what they load, combine and store, and where.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/detail/blocks/look_back.cuh>
#include <warpladder/detail/blocks/ticket.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>
#include <warpladder/operators.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// The three types of a scan, which with its shape decide how much scratch memory it needs.
/// With two `Sources`, its task adds an array that is laid out as the input is. Only rows take
/// that.
template <typename InType, typename StateType, typename OutType, unsigned Sources = 1>
struct ScanTypes {
  static constexpr unsigned kSources = Sources;
  using In = InType;
  using State = StateType;
  using Out = OutType;
  static_assert(std::is_trivially_copyable_v<State>, "the state must be trivially copyable");
  static_assert(sizeof(State) <= 256, "the state may take at most 256 bytes");

  /// A thread that loads elements and keeps their states needs room for the larger of the two.
  using Held = std::conditional_t<(sizeof(In) > sizeof(State)), In, State>;
  static constexpr unsigned kWidth =
      lesser(lesser(kFullWidth<In>, kFullWidth<Out>), tuning::Scan<State>::kMostWidth);
};

/// How a kernel moves elements: up to `MostWidth` at a time if `Wide`, and otherwise singly.
template <typename Types, bool Wide, unsigned MostWidth = Types::kWidth>
struct ScanAccess {
  static constexpr unsigned kWidth = Wide ? lesser(Types::kWidth, MostWidth) : 1;
  using Loaded = VectorOrElement<typename Types::In, kWidth, Wide>;
  using Stored = VectorOrElement<typename Types::Out, kWidth, Wide>;
  using States = Array<typename Types::State, kWidth>;
};

struct AlwaysCombining;

template <typename SomeTypes, typename Combine, typename Before, typename After>
struct ScanTask {
  using Types = SomeTypes;
  using State = typename Types::State;
  using Settling = AlwaysCombining;

  State identity;
  State start;  ///< of each line
  Combine combine;
  Before before;
  After after;
  bool exclusive;

  __host__ __device__ static Several<const typename Types::In*> sources(
      const typename Types::In* input) {
    return {input, {}};
  }

  /// For a task whose rows each have a start of their own.
  __device__ static constexpr bool has_row_starts() { return false; }
  __device__ static State begin_row(const State& first, std::size_t /*row*/) { return first; }

  /// Past the end of the input lie zeros, which a user's transform may not be ready for.
  __device__ State enter(const typename Types::In& element, bool inside = true) {
    if (std::is_same_v<Before, Unchanged> || inside) return convert<State>(before(element));
    return identity;
  }

  __device__ typename Types::Out leave(const State& state) {
    return convert<typename Types::Out>(after(state));
  }

  /// Moves `running` on past one more state, and gives that element's value.
  __device__ State step(State& running, const State& state) {
    const State earlier = running;
    running = combine(running, state);
    return exclusive ? earlier : running;
  }
};

/// A batch of matrices, each straight after the one before.
struct Matrices {
  std::size_t count;
  std::size_t rows;
  std::size_t columns;
};

/// A reverse scan starts from the last row, with pitches below zero. One along the rows also
/// starts from that row's last element.
template <typename Task>
struct ScanJob {
  using Types = typename Task::Types;
  using In = typename Types::In;
  using State = typename Types::State;
  using Out = typename Types::Out;
  using Settling = typename Task::Settling;

  Task task;
  const In* input;
  Out* output;
  Matrices shape;
  std::ptrdiff_t input_pitch;  ///< in elements, like the next
  std::ptrdiff_t output_pitch;
  unsigned long long* tickets;  ///< null if no tile needs another
  Slot<State>* slots;

  [[nodiscard]] __host__ __device__ bool is_reversed() const { return input_pitch < 0; }
  [[nodiscard]] __host__ __device__ bool has_gaps() const {
    const auto columns = static_cast<std::ptrdiff_t>(shape.columns);
    return input_pitch > columns || output_pitch > columns;
  }

  // Rows count through the whole batch.
  [[nodiscard]] __host__ __device__ const In* input_at(std::size_t row, std::size_t column) const {
    return input + static_cast<std::ptrdiff_t>(row) * input_pitch + column;
  }
  [[nodiscard]] __host__ __device__ Out* output_at(std::size_t row, std::size_t column) const {
    return output + static_cast<std::ptrdiff_t>(row) * output_pitch + column;
  }

  [[nodiscard]] __host__ __device__ auto sources() const { return task.sources(input); }

  /// Whether every row is a whole number of aligned vectors.
  template <typename Access>
  [[nodiscard]] bool has_aligned_rows() const {
    return have_vectors<Access::kWidth>(sources()) &&
           is_aligned_for<typename Access::Stored>(output) && shape.columns % Access::kWidth == 0 &&
           (input_pitch | output_pitch) % Access::kWidth == 0;
  }
};

/// A tile that waits for others holds its registers and keeps no load in flight. So each block
/// calls `prefetch_tile` for one that will be handed out a little later.
template <typename Job, typename PrefetchTile>
__device__ Ticket start_tile(const Job& job, unsigned tile_size, PrefetchTile prefetch_tile) {
  return take_ticket(job.tickets, [&] {
    const unsigned lead =
        tuning::Scan<typename Job::State>::kLeadBytes / sizeof(typename Job::Out) / tile_size;
    if (blockIdx.x < lead) prefetch_tile(blockIdx.x);
    if (blockIdx.x + lead < gridDim.x) prefetch_tile(blockIdx.x + lead);
  });
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
