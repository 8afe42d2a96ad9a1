// How work on segments is shared out, whatever their lengths. The elements and the segments' ends
// are merged into one path, which is cut into pieces of equal length. So a piece has many elements,
// or many ends, but never more of both than it can hold.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/kernels/scan_job.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A number as it waits in a workspace. Its high half is even, so no scan takes it for a tag.
struct UntaggedNumber {
  unsigned long long word;

  __device__ static UntaggedNumber of(std::size_t number) {
    return {number >> 32 << 33 | static_cast<unsigned>(number)};
  }
  [[nodiscard]] __device__ std::size_t value() const {
    return word >> 33 << 32 | static_cast<unsigned>(word);
  }
};

/// The elements from `element` on, and the ends of the segments from `segment` on.
struct Piece {
  std::size_t element;
  std::size_t segment;
  unsigned elements;
  unsigned ends;
};

/// Whatever the offsets hold, every piece lies within the elements and the segments.
template <typename Offset>
struct SegmentPath {
  const Offset* offsets;
  std::size_t segments;
  std::size_t length;
  unsigned piece_length;
  /// For each piece, and for the path's end: how many segments have ended before it.
  UntaggedNumber* cuts;

  [[nodiscard]] __host__ __device__ constexpr std::size_t pieces() const {
    return divide_up(length + segments, piece_length);
  }

  [[nodiscard]] __device__ std::size_t within(Offset offset) const {
    return offset > 0 ? lesser(static_cast<std::size_t>(offset), length) : 0;
  }
  [[nodiscard]] __device__ std::size_t start_of(std::size_t segment) const {
    return within(offsets[segment]);
  }

  [[nodiscard]] __device__ std::size_t steps_before(std::size_t piece) const {
    return lesser(piece * piece_length, length + segments);
  }

  [[nodiscard]] __device__ Piece piece(std::size_t number) const {
    const std::size_t segment = cuts[number].value();
    const std::size_t next = cuts[number + 1].value();
    const std::size_t element = steps_before(number) - segment;
    const std::size_t end = steps_before(number + 1) - next;
    return {element, segment, clamped(end - lesser(end, element), 0, piece_length),
            clamped(next - lesser(next, segment), 0, piece_length)};
  }

  /// The piece in which this one's first segment began, which is at `start` among the elements.
  [[nodiscard]] __device__ unsigned origin_of(const Piece& piece, unsigned number,
                                              std::size_t start) const {
    return clamped((start + piece.segment) / piece_length, 0, number);
  }
};

template <typename Offset>
__global__ void __launch_bounds__(tuning::Segments::kCutThreads)
    cut_path(SegmentPath<Offset> path) {
  const std::size_t piece = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (piece > path.pieces()) return;
  const std::size_t steps = path.steps_before(piece);
  std::size_t low = steps - lesser(steps, path.length);
  std::size_t high = lesser(steps, path.segments);
  // Each round is a trip to memory, so it asks in three places at once.
  while (low < high) {
    const std::size_t from = low;
    const std::size_t span = high - low;
    const auto probe = [&](unsigned index) { return from + span * (index + 1) / 4; };
    const auto starts =
        array_of<3>([&](unsigned index) { return path.start_of(probe(index) + 1); });
#pragma unroll
    for (unsigned index = 0; index < 3; ++index) {
      if (probe(index) >= high) break;
      if (starts[index] + probe(index) < steps) {
        low = probe(index) + 1;
      } else {
        high = probe(index);
      }
    }
  }
  path.cuts[piece] = UntaggedNumber::of(low);
}

enum class SegmentResult {
  kTotal,
  kMean,
  kRunning,  ///< one for each element; those in no segment get the identity
};

/// `Task` is a ScanTask. An element is a row of `width`, each of whose columns is taken by itself.
template <SegmentResult Result, typename Task, typename Offset>
struct SegmentJob {
  using Types = typename Task::Types;
  using State = typename Types::State;
  static constexpr bool kScans = Result == SegmentResult::kRunning;

  Task task;
  const typename Types::In* input;
  typename Types::Out* output;
  SegmentPath<Offset> path;
  std::size_t width;
  unsigned long long* tickets;
  Slot<State>* slots;

  __device__ auto result_of(const State& total, std::size_t count) {
    if constexpr (Result == SegmentResult::kMean) {
      return task.leave(total / static_cast<State>(count));
    } else {
      return task.leave(total);
    }
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
