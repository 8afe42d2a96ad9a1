#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/axis.hpp>
#include <warpladder/detail/calls/reduce_axis.cuh>
#include <warpladder/detail/calls/scale_shares.cuh>
#include <warpladder/detail/kernels/exp_sum_task.cuh>
#include <warpladder/exp_sum.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder {
namespace detail {
inline namespace WARPLADDER_TARGET {

template <typename Number, typename Gradient>
struct LogsumexpLines {
  const Gradient* gradients;
  const ExpSum<Number>* sums;

  [[nodiscard]] bool is_complete() const { return gradients != nullptr && sums != nullptr; }

  __device__ LineGradient<Number> operator()(std::size_t line) const {
    return LineGradient<Number>::of(sums[line], convert<Number>(gradients[line]));
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// Writes `log(sum(exp(x)))` of each line, `outer` x `inner` of them, from one read of the input.
/// `Result` is any floating-point type, or else `ExpSumOf<T>`, which `logsumexp_backward` takes.
template <typename T, typename Result>
[[nodiscard]] cudaError_t logsumexp(const T* input, Axis axis, Result* results,
                                    Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::launch_axis_reduction<T>(detail::ExpSumTask<T, Result>(input), axis, results,
                                          workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Result>
[[nodiscard]] cudaError_t logsumexp(const T* input, Axis axis, Result* results,
                                    cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return logsumexp(input, axis, results, workspace, stream);
}

/// From the gradient of each line's result, writes that of each element. `input_gradient` may be
/// `input` itself, but must not otherwise overlap it. It needs no scratch memory.
template <typename T, typename Gradient>
[[nodiscard]] cudaError_t logsumexp_backward(const Gradient* gradients, const T* input, Axis axis,
                                             const ExpSumOf<T>* sums, T* input_gradient,
                                             cudaStream_t stream = nullptr) {
  const detail::LogsumexpLines<AccumulatorOf<T>, Gradient> lines{gradients, sums};
  return detail::scale_shares(input, axis, lines, input_gradient, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
