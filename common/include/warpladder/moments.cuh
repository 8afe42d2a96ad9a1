// The mean, the variance and the standard deviation, each in one pass.
//
// `extent` is a count of elements, for one result, or an Axis, for one result for each line.
// `Result` is a floating-point type, and the work is done in its accumulator. Both pointers are on
// the device. The same input at the same address gives the same bits on every run.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <warpladder/axis.hpp>
#include <warpladder/detail/calls/reduce.cuh>
#include <warpladder/detail/kernels/moment_tasks.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {
namespace detail {
inline namespace WARPLADDER_TARGET {

template <typename T, typename Extent, typename Result>
cudaError_t find_spread(const T* input, Extent extent, double correction, bool takes_root,
                        Result* results, Workspace& workspace, cudaStream_t stream) {
  if (!std::isfinite(correction)) return cudaErrorInvalidValue;
  const std::size_t length = length_of(extent);
  const double divisor = std::max(static_cast<double>(length) - correction, 0.0);
  const VarianceTask<T, Result> task{
      {input, length}, static_cast<AccumulatorOf<Result>>(divisor), takes_root};
  return reduce_over(task, extent, results, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// Writes the mean. That of no elements is NaN.
template <typename T, typename Result, typename Extent = Axis>
[[nodiscard]] cudaError_t mean(const T* input, Extent extent, Result* results, Workspace& workspace,
                               cudaStream_t stream = nullptr) {
  const std::size_t length = detail::length_of(extent);
  const detail::MeanTask<T, Result> task{{{input, length}, {}, {}, {}},
                                         static_cast<AccumulatorOf<Result>>(length)};
  return detail::reduce_over(task, extent, results, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Result, typename Extent = Axis>
[[nodiscard]] cudaError_t mean(const T* input, Extent extent, Result* results,
                               cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return mean(input, extent, results, workspace, stream);
}

/// Writes the sum of the squared distances from the mean, over `max(length - correction, 0)`.
/// The correction is 0 for a population and 1 for a sample, and must be finite.
template <typename T, typename Result, typename Extent = Axis>
[[nodiscard]] cudaError_t variance(const T* input, Extent extent, double correction,
                                   Result* results, Workspace& workspace,
                                   cudaStream_t stream = nullptr) {
  return detail::find_spread(input, extent, correction, false, results, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Result, typename Extent = Axis>
[[nodiscard]] cudaError_t variance(const T* input, Extent extent, double correction,
                                   Result* results, cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return variance(input, extent, correction, results, workspace, stream);
}

/// Writes the variance's square root, which is taken before the result is rounded.
template <typename T, typename Result, typename Extent = Axis>
[[nodiscard]] cudaError_t standard_deviation(const T* input, Extent extent, double correction,
                                             Result* results, Workspace& workspace,
                                             cudaStream_t stream = nullptr) {
  return detail::find_spread(input, extent, correction, true, results, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Result, typename Extent = Axis>
[[nodiscard]] cudaError_t standard_deviation(const T* input, Extent extent, double correction,
                                             Result* results, cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return standard_deviation(input, extent, correction, results, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
