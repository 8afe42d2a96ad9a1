// The linear recurrence along any axis, in either direction, and its gradients.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <warpladder/axis.hpp>
#include <warpladder/detail/calls/stepping.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {

template <typename T>
struct AxisRecurrenceOptions {
  /// On the device: for each line, the value before its first step. Null means zeros.
  const T* starts = nullptr;
  /// From each line's last element to its first.
  bool reverse = false;
  /// The shape of `a`, if it is broadcast: each of its sizes is 1, or that of the axis.
  std::optional<Axis> factors = std::nullopt;
};

/// On the device. `a` and `starts` may be null.
template <typename Factor, typename T>
struct RecurrenceGradients {
  /// One for each step, or for each line if a line has only one factor.
  Factor* a;
  T* b;
  T* starts = nullptr;
};

namespace detail {
inline namespace WARPLADDER_TARGET {

/// A size of 1 repeats.
template <typename T>
Strided<T> dense_along(T* first, Axis shape) {
  const auto stride = [](std::size_t size, std::size_t distance) {
    return static_cast<std::int64_t>(size == 1 ? 0 : distance);
  };
  return {first,
          {stride(shape.length, shape.inner),
           {stride(shape.inner, 1), stride(shape.outer, shape.length * shape.inner)}}};
}

template <bool Backward, typename Factor, typename T>
cudaError_t step_along(const Factor* a, const T* b, Axis axis, const T* forward,
                       RecurrenceGradients<Factor, T> results,
                       const AxisRecurrenceOptions<T>& options, Workspace& workspace,
                       cudaStream_t stream) {
  static_assert(std::is_same_v<Factor, T> || std::is_same_v<Factor, AccumulatorOf<T>>,
                "the factors have the values' type, or float for half precision");
  const Axis factors = options.factors.value_or(axis);
  const auto fits = [](std::size_t own, std::size_t size) { return own == size || own == 1; };
  if (!fits(factors.outer, axis.outer) || !fits(factors.length, axis.length) ||
      !fits(factors.inner, axis.inner) || is_too_large(axis) ||
      (a == nullptr && axis.outer > 0 && axis.length > 0 && axis.inner > 0)) {
    return cudaErrorInvalidValue;
  }
  const Axis of_lines{axis.outer, 1, axis.inner};
  const SteppingJob<Factor, T, T, Backward> job{
      {axis.length, {axis.inner, axis.outer, 1, 1}},
      dense_along(a, factors),
      dense_along(b, axis),
      dense_along(options.starts, of_lines),
      dense_along(results.b, axis),
      dense_along(forward, axis),
      dense_along(results.a, {axis.outer, factors.length, axis.inner}),
      dense_along(results.starts, of_lines)};
  return launch_stepping(job, options.reverse, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// `h[i] = a[i] * h[i - 1] + b[i]` along each line. `h` may be `b`, or an `a` that is not
/// broadcast, but must not otherwise overlap anything that is read.
template <typename Factor, typename T>
[[nodiscard]] cudaError_t recurrence_along(
    const Factor* a, const T* b, Axis axis, T* h,
    const AxisRecurrenceOptions<std::common_type_t<T>>& options, Workspace& workspace,
    cudaStream_t stream = nullptr) {
  return detail::step_along<false, Factor, T>(a, b, axis, nullptr, {nullptr, h}, options, workspace,
                                              stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename Factor, typename T>
[[nodiscard]] cudaError_t recurrence_along(
    const Factor* a, const T* b, Axis axis, T* h,
    const AxisRecurrenceOptions<std::common_type_t<T>>& options = {},
    cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return recurrence_along(a, b, axis, h, options, workspace, stream);
}

/// From the gradient of `h`, and the forward pass's `a`, `h` and options. Nothing may overlap.
template <typename Factor, typename T>
[[nodiscard]] cudaError_t recurrence_backward(
    const T* gradient, const Factor* a, const T* h, Axis axis,
    RecurrenceGradients<std::common_type_t<Factor>, std::common_type_t<T>> gradients,
    const AxisRecurrenceOptions<std::common_type_t<T>>& options, Workspace& workspace,
    cudaStream_t stream = nullptr) {
  return detail::step_along<true>(a, gradient, axis, h, gradients, options, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename Factor, typename T>
[[nodiscard]] cudaError_t recurrence_backward(
    const T* gradient, const Factor* a, const T* h, Axis axis,
    RecurrenceGradients<std::common_type_t<Factor>, std::common_type_t<T>> gradients,
    const AxisRecurrenceOptions<std::common_type_t<T>>& options = {},
    cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return recurrence_backward(gradient, a, h, axis, gradients, options, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
