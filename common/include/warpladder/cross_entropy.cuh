// The cross-entropy of scores and a class for each line. The shares are never written.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/detail/kernels/losses.cuh>
#include <warpladder/logsumexp.cuh>
#include <warpladder/loss_options.hpp>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// A line's loss is its logsumexp less the score of its class, or NaN if that class is out of
/// range. `classes` has `outer` x `inner` integers. `Loss` is any floating-point type.
template <typename T, typename Class, typename Loss>
[[nodiscard]] cudaError_t cross_entropy(const T* scores, Axis axis, const Class* classes,
                                        Loss* loss, LossState<std::common_type_t<T>> state,
                                        LossOptions options, Workspace& workspace,
                                        cudaStream_t stream = nullptr) {
  using Tuning = detail::tuning::Losses;
  using Layout = detail::WorkspaceLayout;
  const bool has_lines = axis.outer > 0 && axis.inner > 0;
  const bool has_loss = has_lines || options.reduction != LossReduction::kNone;
  if ((has_lines && classes == nullptr) || (has_loss && loss == nullptr) ||
      state.counted == nullptr) {
    return cudaErrorInvalidValue;
  }
  const cudaError_t status = logsumexp(scores, axis, state.sums, workspace, stream);
  if (status != cudaSuccess) return status;

  const detail::Losses<T, Class, Loss> job{
      scores, axis, {classes, options.ignore_index}, state, options.reduction, loss};
  const unsigned blocks = detail::clamped(
      detail::divide_up(axis.outer * axis.inner, Tuning::kThreads), 1, Tuning::kMostBlocks);
  const detail::HandOver<detail::LossTotal> hand_over{
      Layout::partials<detail::LossTotal>(workspace), Layout::arrivals(workspace), blocks};
  detail::find_losses<<<blocks, Tuning::kThreads, 0, stream>>>(job, hand_over);
  return cudaGetLastError();
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Class, typename Loss>
[[nodiscard]] cudaError_t cross_entropy(const T* scores, Axis axis, const Class* classes,
                                        Loss* loss, LossState<std::common_type_t<T>> state,
                                        LossOptions options = {}, cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return cross_entropy(scores, axis, classes, loss, state, options, workspace, stream);
}

/// From the gradient of each loss that cross_entropy wrote, and its other arguments, writes the
/// gradient of each score. `score_gradient` may be `scores` itself, but must not otherwise overlap
/// it. It needs no scratch memory.
template <typename T, typename Class, typename Loss>
[[nodiscard]] cudaError_t cross_entropy_backward(const Loss* gradient, const T* scores, Axis axis,
                                                 const Class* classes,
                                                 LossState<std::common_type_t<T>> state,
                                                 T* score_gradient, LossOptions options = {},
                                                 cudaStream_t stream = nullptr) {
  const detail::CrossEntropyLines<T, Class, Loss> lines{
      gradient, {classes, options.ignore_index}, state, options.reduction, axis.length};
  return detail::scale_shares(scores, axis, lines, score_gradient, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
