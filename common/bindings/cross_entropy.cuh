#pragma once

#include <warpladder/cross_entropy.cuh>
#include <warpladder/logsumexp.cuh>

#include "binding.hpp"

namespace ladder::bindings {

using warpladder::ExpSumOf;

/// Python keeps the pairs in an array of numbers, which a caller of an operator could misalign.
template <typename Pair>
bool is_misaligned(const Pair* sums) {
  return reinterpret_cast<std::uintptr_t>(sums) % alignof(Pair) != 0;
}

template <typename Pair, typename Result>
__global__ void take_logarithms(const Pair* sums, std::size_t count, Result* results) {
  const std::size_t line = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (line < count) results[line] = detail::convert<Result>(detail::logsumexp_of(sums[line]));
}

template <typename T, typename Result>
cudaError_t logsumexp(Call& call, const T* input, Result* results, ExpSumOf<T>* sums, Axis axis) {
  constexpr unsigned kThreads = 256;
  const cudaError_t status =
      warpladder::logsumexp(input, axis, sums, call.workspace(), call.stream);
  if (status != cudaSuccess) return status;
  const std::size_t lines = axis.outer * axis.inner;
  const auto blocks = static_cast<unsigned>(detail::divide_up(lines, kThreads));
  take_logarithms<<<blocks, kThreads, 0, call.stream>>>(sums, lines, results);
  return cudaGetLastError();
}

template <typename T, typename Gradient>
cudaError_t logsumexp_backward(Call& call, const T* input, const Gradient* gradients,
                               const ExpSumOf<T>* sums, T* input_gradient, Axis axis) {
  if (is_misaligned(sums)) return cudaErrorInvalidValue;
  return warpladder::logsumexp_backward(gradients, input, axis, sums, input_gradient, call.stream);
}

template <typename T, typename Class, typename Loss>
cudaError_t cross_entropy(Call& call, const T* scores, const Class* classes, Loss* loss,
                          ExpSumOf<T>* sums, std::size_t* counted, Axis axis, Flag reduction,
                          std::int64_t ignore_index) {
  return warpladder::cross_entropy(
      scores, axis, classes, loss, {sums, counted},
      {static_cast<warpladder::LossReduction>(reduction), ignore_index}, call.workspace(),
      call.stream);
}

template <typename T, typename Class, typename Loss>
cudaError_t cross_entropy_backward(Call& call, const T* scores, const Class* classes,
                                   const Loss* gradient, const ExpSumOf<T>* sums,
                                   const std::size_t* counted, T* score_gradient, Axis axis,
                                   Flag reduction, std::int64_t ignore_index) {
  if (is_misaligned(sums)) return cudaErrorInvalidValue;
  // The state is only read.
  const warpladder::LossState<T> state{const_cast<ExpSumOf<T>*>(sums),
                                       const_cast<std::size_t*>(counted)};
  return warpladder::cross_entropy_backward(
      gradient, scores, axis, classes, state, score_gradient,
      {static_cast<warpladder::LossReduction>(reduction), ignore_index}, call.stream);
}

}  // namespace ladder::bindings
