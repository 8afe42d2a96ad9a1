#pragma once

#include <cuda_runtime.h>

#include <warpladder/axis.hpp>
#include <warpladder/detail/calls/reduce.cuh>
#include <warpladder/sum_of.hpp>
#include <warpladder/transform_reduce.cuh>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// Writes the sum of the input to `*total`, both on the device. `extent` is a count of elements, or
/// an Axis, which gives one sum for each line, `outer` x `inner` of them. An empty input gives 0.
/// The same input at the same address gives the same bits on every run.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t sum(const T* input, Extent extent, SumOf<T>* total, Workspace& workspace,
                              cudaStream_t stream = nullptr) {
  return detail::reduce_numbers<Plus>(input, extent, total, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t sum(const T* input, Extent extent, SumOf<T>* total,
                              cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return sum(input, extent, total, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
