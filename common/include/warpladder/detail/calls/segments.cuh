// Checks the arguments of a call on segments, cuts its path, and launches the kernel for its width.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/kernels/segment_columns.cuh>
#include <warpladder/detail/kernels/segment_tiles.cuh>
#include <warpladder/segment_list.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Types, typename Offset>
constexpr SegmentPath<Offset> path_of(const Segments<Offset>& segments) {
  return {segments.offsets, segments.count, segments.length,
          segments.width == 1 ? SegmentShape<Types>::kPiece : tuning::Segments::kRowsOfPiece,
          nullptr};
}

/// A look-back numbers the slots of a group of pieces in 32 bits.
template <typename Offset>
constexpr bool is_too_large(const Segments<Offset>& segments) {
  return segments.width > std::size_t{1} << 28 ||
         is_too_large({segments.length, segments.width, 1}) ||
         is_too_large({segments.count, segments.width, 1});
}

/// The cuts come first, and then the slots.
template <typename Types, typename Offset>
constexpr std::size_t segment_bytes(const Segments<Offset>& segments) {
  using State = typename Types::State;
  if (segments.width == 0 || is_too_large(segments)) return 0;
  const std::size_t pieces = path_of<Types>(segments).pieces();
  const std::size_t slots =
      segments.width == 1
          ? tuning::Segments::kSlotStride * LookBack<State, kWarpSize>::slots_for(pieces)
          : segments.width * ColumnChain<State>::slots_for(pieces);
  return (pieces + 1) * sizeof(UntaggedNumber) + slots * sizeof(Slot<State>);
}

template <SegmentResult Result, typename In, typename Offset, typename Out, typename State,
          typename Combine, typename Before, typename After>
cudaError_t launch_segments(const In* input, const Segments<Offset>& segments, Out* output,
                            State identity, Combine combine, Before before, After after,
                            Workspace& workspace, cudaStream_t stream) {
  static_assert(std::is_integral_v<Offset>, "the offsets must be integers");
  using Types = ScanTypes<In, State, Out>;
  using Task = ScanTask<Types, Combine, Before, After>;
  const Task task{identity, identity, combine, before, after, false};
  using Tuning = tuning::Segments;
  const cudaError_t status = WorkspaceLayout::ready(workspace, segment_bytes<Types>(segments));
  constexpr bool kScans = Result == SegmentResult::kRunning;
  if (status != cudaSuccess || segments.width == 0 ||
      (kScans ? segments.length : segments.count) == 0)
    return status;
  const bool in_place = static_cast<const void*>(input) == output;
  if ((input == nullptr && segments.length > 0) || output == nullptr ||
      segments.offsets == nullptr || is_too_large(segments) ||
      (in_place && (!kScans || sizeof(In) != sizeof(Out)))) {
    return cudaErrorInvalidValue;
  }

  SegmentPath<Offset> path = path_of<Types>(segments);
  path.cuts = WorkspaceLayout::extra<UntaggedNumber>(workspace);
  const std::size_t pieces = path.pieces();
  const SegmentJob<Result, Task, Offset> job{
      task,
      input,
      output,
      path,
      segments.width,
      WorkspaceLayout::tickets(workspace),
      reinterpret_cast<Slot<State>*>(path.cuts + pieces + 1)};
  const auto cutting = static_cast<unsigned>(divide_up(pieces + 1, Tuning::kCutThreads));
  cut_path<<<cutting, Tuning::kCutThreads, 0, stream>>>(path);
  if (segments.width == 1) {
    segment_tiles<<<static_cast<unsigned>(pieces), Tuning::kThreads, 0, stream>>>(job);
  } else {
    const auto blocks = static_cast<unsigned>(divide_up(pieces * segments.width, Tuning::kThreads));
    segment_columns<<<blocks, Tuning::kThreads, 0, stream>>>(job);
  }
  return cudaGetLastError();
}

/// By one of the library's operators, in the result's accumulator.
template <SegmentResult Result, typename Operator, typename T, typename Offset, typename Out>
cudaError_t segments_of_numbers(const T* input, const Segments<Offset>& segments, Out* output,
                                Workspace& workspace, cudaStream_t stream) {
  return launch_segments<Result>(input, segments, output,
                                 Operator::template identity<AccumulatorOf<Out>>(), Operator{},
                                 Unchanged{}, Unchanged{}, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
