// Reductions and scans of segments of any lengths. Nothing waits for the host, and the same
// arguments give the same bits on every run. Offsets that fall, or lie outside the input, give
// results that mean nothing, but touch no other memory.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/detail/calls/segments.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/segment_list.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// The extra bytes that a Workspace needs for any call here with these types.
template <typename T, typename Out = SumOf<T>, typename State = AccumulatorOf<Out>, typename Offset>
constexpr std::size_t segment_scratch_bytes(const Segments<Offset>& segments) {
  return detail::segment_bytes<detail::ScanTypes<T, State, Out>>(segments);
}

/// The sum of each segment. An empty one gives 0.
template <typename T, typename Offset>
[[nodiscard]] cudaError_t segment_sum(const T* input, const Segments<Offset>& segments,
                                      SumOf<T>* totals, Workspace& workspace,
                                      cudaStream_t stream = nullptr) {
  return detail::segments_of_numbers<detail::SegmentResult::kTotal, Plus>(input, segments, totals,
                                                                          workspace, stream);
}

template <typename T, typename Offset>
[[nodiscard]] cudaError_t segment_sum(const T* input, const Segments<Offset>& segments,
                                      SumOf<T>* totals, cudaStream_t stream = nullptr) {
  Workspace workspace =
      detail::WorkspaceLayout::temporary(segment_scratch_bytes<T>(segments), stream);
  return segment_sum(input, segments, totals, workspace, stream);
}

/// The mean of each segment, in a floating-point type. An empty one gives NaN.
template <typename T, typename Offset, typename Out>
[[nodiscard]] cudaError_t segment_mean(const T* input, const Segments<Offset>& segments, Out* means,
                                       Workspace& workspace, cudaStream_t stream = nullptr) {
  static_assert(std::is_floating_point_v<AccumulatorOf<Out>>, "a mean is floating point");
  return detail::segments_of_numbers<detail::SegmentResult::kMean, Plus>(input, segments, means,
                                                                         workspace, stream);
}

template <typename T, typename Offset, typename Out>
[[nodiscard]] cudaError_t segment_mean(const T* input, const Segments<Offset>& segments, Out* means,
                                       cudaStream_t stream = nullptr) {
  Workspace workspace =
      detail::WorkspaceLayout::temporary(segment_scratch_bytes<T, Out>(segments), stream);
  return segment_mean(input, segments, means, workspace, stream);
}

/// The running sum within each segment. `output` may be `input` itself.
template <typename T, typename Offset>
[[nodiscard]] cudaError_t segment_scan(const T* input, const Segments<Offset>& segments,
                                       SumOf<T>* output, Workspace& workspace,
                                       cudaStream_t stream = nullptr) {
  return detail::segments_of_numbers<detail::SegmentResult::kRunning, Plus>(input, segments, output,
                                                                            workspace, stream);
}

template <typename T, typename Offset>
[[nodiscard]] cudaError_t segment_scan(const T* input, const Segments<Offset>& segments,
                                       SumOf<T>* output, cudaStream_t stream = nullptr) {
  Workspace workspace =
      detail::WorkspaceLayout::temporary(segment_scratch_bytes<T>(segments), stream);
  return segment_scan(input, segments, output, workspace, stream);
}

/// `after` of the combination, in order, of `before` of each element. The rules of
/// `transform_scan` apply, so `combine` need not commute.
template <typename T, typename Offset, typename Out, typename State, typename Combine,
          typename Before, typename After>
[[nodiscard]] cudaError_t segment_transform_reduce(const T* input, const Segments<Offset>& segments,
                                                   Out* results, State identity, Combine combine,
                                                   Before before, After after, Workspace& workspace,
                                                   cudaStream_t stream = nullptr) {
  return detail::launch_segments<detail::SegmentResult::kTotal>(
      input, segments, results, identity, combine, before, after, workspace, stream);
}

template <typename T, typename Offset, typename Out, typename State, typename Combine,
          typename Before, typename After>
[[nodiscard]] cudaError_t segment_transform_reduce(const T* input, const Segments<Offset>& segments,
                                                   Out* results, State identity, Combine combine,
                                                   Before before, After after,
                                                   cudaStream_t stream = nullptr) {
  Workspace workspace =
      detail::WorkspaceLayout::temporary(segment_scratch_bytes<T, Out, State>(segments), stream);
  return segment_transform_reduce(input, segments, results, identity, combine, before, after,
                                  workspace, stream);
}

/// The same after each element.
template <typename T, typename Offset, typename Out, typename State, typename Combine,
          typename Before, typename After>
[[nodiscard]] cudaError_t segment_transform_scan(const T* input, const Segments<Offset>& segments,
                                                 Out* output, State identity, Combine combine,
                                                 Before before, After after, Workspace& workspace,
                                                 cudaStream_t stream = nullptr) {
  return detail::launch_segments<detail::SegmentResult::kRunning>(
      input, segments, output, identity, combine, before, after, workspace, stream);
}

template <typename T, typename Offset, typename Out, typename State, typename Combine,
          typename Before, typename After>
[[nodiscard]] cudaError_t segment_transform_scan(const T* input, const Segments<Offset>& segments,
                                                 Out* output, State identity, Combine combine,
                                                 Before before, After after,
                                                 cudaStream_t stream = nullptr) {
  Workspace workspace =
      detail::WorkspaceLayout::temporary(segment_scratch_bytes<T, Out, State>(segments), stream);
  return segment_transform_scan(input, segments, output, identity, combine, before, after,
                                workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
