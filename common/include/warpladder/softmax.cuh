#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/calls/backward_rows.cuh>
#include <warpladder/detail/calls/normalise.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// `exp(x - max) / sum` along each row, worked out in float or double. `output` may be `input`
/// itself, but must not otherwise overlap it. A row's bits depend on that row alone.
template <typename T>
[[nodiscard]] cudaError_t softmax(const T* input, MatrixShape shape, T* output,
                                  Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::normalise(detail::SoftmaxTask<T>{}, input, shape, output, &workspace, stream);
}

/// The same. Only very long rows need scratch memory, which is allocated in stream order.
template <typename T>
[[nodiscard]] cudaError_t softmax(const T* input, MatrixShape shape, T* output,
                                  cudaStream_t stream = nullptr) {
  return detail::normalise(detail::SoftmaxTask<T>{}, input, shape, output, nullptr, stream);
}

/// The logarithm of the softmax, which stays right where a share would underflow.
template <typename T>
[[nodiscard]] cudaError_t log_softmax(const T* input, MatrixShape shape, T* output,
                                      Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::normalise(detail::LogSoftmaxTask<T>{}, input, shape, output, &workspace, stream);
}

template <typename T>
[[nodiscard]] cudaError_t log_softmax(const T* input, MatrixShape shape, T* output,
                                      cudaStream_t stream = nullptr) {
  return detail::normalise(detail::LogSoftmaxTask<T>{}, input, shape, output, nullptr, stream);
}

/// The extra bytes that a Workspace needs for either backward pass. Only long rows need any.
template <typename T>
constexpr std::size_t softmax_backward_scratch_bytes(std::size_t rows, std::size_t columns) {
  return detail::backward_bytes<detail::SoftmaxBackwardTask<T, false>, T>(rows, columns);
}

/// From softmax's result and its gradient, which both have the input pitch. Nothing may overlap.
template <typename T>
[[nodiscard]] cudaError_t softmax_backward(const T* gradient, const T* shares, MatrixShape shape,
                                           T* input_gradient, Workspace& workspace,
                                           cudaStream_t stream = nullptr) {
  return detail::backward(detail::SoftmaxBackwardTask<T, false>{}, gradient, shares, shape,
                          input_gradient, &workspace, stream);
}

template <typename T>
[[nodiscard]] cudaError_t softmax_backward(const T* gradient, const T* shares, MatrixShape shape,
                                           T* input_gradient, cudaStream_t stream = nullptr) {
  return detail::backward(detail::SoftmaxBackwardTask<T, false>{}, gradient, shares, shape,
                          input_gradient, nullptr, stream);
}

/// The same from the result of `log_softmax`.
template <typename T>
[[nodiscard]] cudaError_t log_softmax_backward(const T* gradient, const T* logarithms,
                                               MatrixShape shape, T* input_gradient,
                                               Workspace& workspace,
                                               cudaStream_t stream = nullptr) {
  return detail::backward(detail::SoftmaxBackwardTask<T, true>{}, gradient, logarithms, shape,
                          input_gradient, &workspace, stream);
}

template <typename T>
[[nodiscard]] cudaError_t log_softmax_backward(const T* gradient, const T* logarithms,
                                               MatrixShape shape, T* input_gradient,
                                               cudaStream_t stream = nullptr) {
  return detail::backward(detail::SoftmaxBackwardTask<T, true>{}, gradient, logarithms, shape,
                          input_gradient, nullptr, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
