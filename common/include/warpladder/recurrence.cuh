#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/detail/calls/scan.cuh>
#include <warpladder/detail/kernels/recurrence_task.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder {

template <typename T>
struct RecurrenceOptions {
  /// On the device: for each row, the value before its first step. Null means zeros.
  const T* starts = nullptr;
};

inline namespace WARPLADDER_TARGET {

/// The extra bytes that a Workspace needs for `recurrence`.
template <typename T>
constexpr std::size_t recurrence_scratch_bytes(std::size_t rows, std::size_t columns) {
  using Way = detail::AlongRows<detail::RowLayout::kPadded>;
  return detail::scan_bytes<Way, detail::RecurrenceTypes<T>>({1, rows, columns});
}

/// `h[i] = a[i] * h[i - 1] + b[i]` along each row. Both inputs have the shape's input pitch.
/// `h` may be one of them, but must not otherwise overlap anything that is read.
template <typename T>
[[nodiscard]] cudaError_t recurrence(const T* a, const T* b, MatrixShape shape, T* h,
                                     const RecurrenceOptions<std::common_type_t<T>>& options,
                                     Workspace& workspace, cudaStream_t stream = nullptr) {
  static_assert(std::is_floating_point_v<AccumulatorOf<T>> && sizeof(T) <= 8,
                "a recurrence takes floating point");
  const bool pitches_differ = detail::pitch_of<T>(shape.input_pitch, shape.columns) !=
                              detail::pitch_of<T>(shape.output_pitch, shape.columns);
  if (shape.rows > 0 && shape.columns > 0 && (b == nullptr || (b == h && pitches_differ))) {
    return cudaErrorInvalidValue;
  }
  using Map = typename detail::RecurrenceTask<T>::Map;
  constexpr Map kSame{Map::kOne, 0};
  const detail::RecurrenceTask<T> task{{kSame, kSame, {}, {}, {}, false}, b, options.starts};
  return detail::launch_scan<detail::AlongRows<detail::RowLayout::kPadded>>(
      task, a, 1, shape, h, false, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T>
[[nodiscard]] cudaError_t recurrence(const T* a, const T* b, MatrixShape shape, T* h,
                                     const RecurrenceOptions<std::common_type_t<T>>& options = {},
                                     cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(
      recurrence_scratch_bytes<T>(shape.rows, shape.columns), stream);
  return recurrence(a, b, shape, h, options, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
