// Normalisation along each row. The rules of softmax.cuh apply.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <type_traits>
#include <warpladder/detail/calls/backward_rows.cuh>
#include <warpladder/detail/calls/normalise.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder {

/// `Scale` is the type of the values, or float for half precision.
template <typename Scale>
struct NormOptions {
  /// On the device, with one for each column. Either may be null.
  const Scale* weight = nullptr;
  const Scale* bias = nullptr;
  /// By default PyTorch's: 1e-5 for layer_norm, and the accumulator's epsilon for rms_norm.
  std::optional<double> epsilon = std::nullopt;
};

/// On the device. `weight` and `bias` may be null.
template <typename T, typename Scale = T>
struct NormGradients {
  T* input;
  Scale* weight = nullptr;
  Scale* bias = nullptr;
};

namespace detail {
inline namespace WARPLADDER_TARGET {

/// None if it is refused.
template <typename Task, typename T, typename Scale>
std::optional<AccumulatorOf<T>> epsilon_in(const NormOptions<Scale>& options) {
  using Number = AccumulatorOf<T>;
  static_assert(std::is_same_v<Scale, T> || std::is_same_v<Scale, Number>,
                "the weights have the values' type, or float for half precision");
  const double epsilon = options.epsilon.value_or(Task::kUsualEpsilon);
  if (!(epsilon >= 0 && epsilon <= std::numeric_limits<Number>::max())) return std::nullopt;
  return static_cast<Number>(epsilon);
}

template <typename Task, typename T, typename Scale>
cudaError_t norm(const T* input, MatrixShape shape, T* output, const NormOptions<Scale>& options,
                 Workspace* workspace, cudaStream_t stream) {
  const auto epsilon = epsilon_in<Task, T>(options);
  if (!epsilon) return cudaErrorInvalidValue;
  return normalise(Task{{options.weight, options.bias}, *epsilon}, input, shape, output, workspace,
                   stream);
}

template <bool Centred, typename T, typename Scale>
cudaError_t norm_backward(const T* gradient, const T* input, MatrixShape shape,
                          NormGradients<T, Scale> gradients, const NormOptions<Scale>& options,
                          Workspace* workspace, cudaStream_t stream) {
  using Task = NormBackwardTask<T, Scale, Centred>;
  const auto epsilon = epsilon_in<Task, T>(options);
  if (!epsilon) return cudaErrorInvalidValue;
  return backward(Task{options.weight, *epsilon}, gradient, input, shape, gradients.input,
                  workspace, stream, gradients.weight, gradients.bias);
}

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// `(x - mean) / sqrt(variance + epsilon) * weight + bias`. The variance divides by the columns.
template <typename T, typename Scale = T>
[[nodiscard]] cudaError_t layer_norm(const T* input, MatrixShape shape, T* output,
                                     const NormOptions<Scale>& options, Workspace& workspace,
                                     cudaStream_t stream = nullptr) {
  return detail::norm<detail::LayerNormTask<T, Scale>>(input, shape, output, options, &workspace,
                                                       stream);
}

/// The same. Only very long rows need scratch memory, which is allocated in stream order.
template <typename T, typename Scale = T>
[[nodiscard]] cudaError_t layer_norm(const T* input, MatrixShape shape, T* output,
                                     const NormOptions<Scale>& options = {},
                                     cudaStream_t stream = nullptr) {
  return detail::norm<detail::LayerNormTask<T, Scale>>(input, shape, output, options, nullptr,
                                                       stream);
}

/// `x / sqrt(mean(x * x) + epsilon) * weight + bias`.
template <typename T, typename Scale = T>
[[nodiscard]] cudaError_t rms_norm(const T* input, MatrixShape shape, T* output,
                                   const NormOptions<Scale>& options, Workspace& workspace,
                                   cudaStream_t stream = nullptr) {
  return detail::norm<detail::RmsNormTask<T, Scale>>(input, shape, output, options, &workspace,
                                                     stream);
}

/// The same. Only very long rows need scratch memory, which is allocated in stream order.
template <typename T, typename Scale = T>
[[nodiscard]] cudaError_t rms_norm(const T* input, MatrixShape shape, T* output,
                                   const NormOptions<Scale>& options = {},
                                   cudaStream_t stream = nullptr) {
  return detail::norm<detail::RmsNormTask<T, Scale>>(input, shape, output, options, nullptr,
                                                     stream);
}

/// The extra bytes that a Workspace needs for either norm's backward pass.
template <typename T>
constexpr std::size_t norm_backward_scratch_bytes(std::size_t rows, std::size_t columns) {
  return std::max(detail::backward_bytes<detail::NormBackwardTask<T, T, true>, T>(rows, columns),
                  detail::backward_bytes<detail::NormBackwardTask<T, AccumulatorOf<T>, true>, T>(
                      rows, columns));
}

/// From the result's gradient and the forward pass's input, which both have the input pitch, and
/// its options. Nothing may overlap.
template <typename T, typename Scale = T>
[[nodiscard]] cudaError_t layer_norm_backward(
    const T* gradient, const T* input, MatrixShape shape,
    NormGradients<std::common_type_t<T>, std::common_type_t<Scale>> gradients,
    const NormOptions<Scale>& options, Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::norm_backward<true>(gradient, input, shape, gradients, options, &workspace,
                                     stream);
}

template <typename T, typename Scale = T>
[[nodiscard]] cudaError_t layer_norm_backward(
    const T* gradient, const T* input, MatrixShape shape,
    NormGradients<std::common_type_t<T>, std::common_type_t<Scale>> gradients,
    const NormOptions<Scale>& options = {}, cudaStream_t stream = nullptr) {
  return detail::norm_backward<true>(gradient, input, shape, gradients, options, nullptr, stream);
}

/// The same for `rms_norm`.
template <typename T, typename Scale = T>
[[nodiscard]] cudaError_t rms_norm_backward(
    const T* gradient, const T* input, MatrixShape shape,
    NormGradients<std::common_type_t<T>, std::common_type_t<Scale>> gradients,
    const NormOptions<Scale>& options, Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::norm_backward<false>(gradient, input, shape, gradients, options, &workspace,
                                      stream);
}

template <typename T, typename Scale = T>
[[nodiscard]] cudaError_t rms_norm_backward(
    const T* gradient, const T* input, MatrixShape shape,
    NormGradients<std::common_type_t<T>, std::common_type_t<Scale>> gradients,
    const NormOptions<Scale>& options = {}, cudaStream_t stream = nullptr) {
  return detail::norm_backward<false>(gradient, input, shape, gradients, options, nullptr, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
