#pragma once

#include <cuda_runtime.h>

#include <warpladder/axis.hpp>
#include <warpladder/detail/calls/reduce.cuh>
#include <warpladder/detail/kernels/extreme_task.cuh>
#include <warpladder/results.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// Writes to `*result` the element that comes first in the order of `compare`, and its index.
/// `compare(a, b)` returns true if a comes strictly before b. `extent` is a count or an Axis, as
/// for sum, and an index counts along its line.
///
/// The lowest index wins a tie, and the first NaN wins outright, as in NumPy. An empty input gives
/// cudaErrorInvalidValue. Both pointers are on the device. Enqueues one kernel and returns.
template <typename T, typename Compare, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t argmin_by(const T* input, Extent extent, Extreme<T>* result,
                                    Compare compare, Workspace& workspace,
                                    cudaStream_t stream = nullptr) {
  if (detail::length_of(extent) == 0) return cudaErrorInvalidValue;
  const detail::ExtremeTask<T, Compare> task{{input, detail::length_of(extent)}, {{compare}}};
  return detail::reduce_over(task, extent, result, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Compare, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t argmin_by(const T* input, Extent extent, Extreme<T>* result,
                                    Compare compare, cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return argmin_by(input, extent, result, compare, workspace, stream);
}

/// The smallest element and its index, with the rules of argmin_by.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t argmin(const T* input, Extent extent, Extreme<T>* result,
                                 Workspace& workspace, cudaStream_t stream = nullptr) {
  return argmin_by(input, extent, result, detail::Less{}, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t argmin(const T* input, Extent extent, Extreme<T>* result,
                                 cudaStream_t stream = nullptr) {
  return argmin_by(input, extent, result, detail::Less{}, stream);
}

/// The largest element and its index, with the rules of argmin_by.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t argmax(const T* input, Extent extent, Extreme<T>* result,
                                 Workspace& workspace, cudaStream_t stream = nullptr) {
  return argmin_by(input, extent, result, detail::Greater{}, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t argmax(const T* input, Extent extent, Extreme<T>* result,
                                 cudaStream_t stream = nullptr) {
  return argmin_by(input, extent, result, detail::Greater{}, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
