#pragma once

#include <cuda_runtime.h>

#include <warpladder/axis.hpp>
#include <warpladder/detail/calls/reduce.cuh>
#include <warpladder/transform_reduce.cuh>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// Writes the smallest element to `*result`, both on the device. `extent` is a count or an Axis, as
/// for sum. Any NaN gives NaN, as in NumPy. An empty input or line gives cudaErrorInvalidValue.
/// Enqueues one kernel and returns.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t min_value(const T* input, Extent extent, T* result, Workspace& workspace,
                                    cudaStream_t stream = nullptr) {
  if (detail::length_of(extent) == 0) return cudaErrorInvalidValue;
  return detail::reduce_numbers<Minimum>(input, extent, result, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t min_value(const T* input, Extent extent, T* result,
                                    cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return min_value(input, extent, result, workspace, stream);
}

/// The largest element, with the rules of min_value.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t max_value(const T* input, Extent extent, T* result, Workspace& workspace,
                                    cudaStream_t stream = nullptr) {
  if (detail::length_of(extent) == 0) return cudaErrorInvalidValue;
  return detail::reduce_numbers<Maximum>(input, extent, result, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t max_value(const T* input, Extent extent, T* result,
                                    cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return max_value(input, extent, result, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
