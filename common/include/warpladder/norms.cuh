// Normalisation along each row. The rules of softmax.cuh apply.
#pragma once

#include <cuda_runtime.h>

#include <limits>
#include <optional>
#include <type_traits>
#include <warpladder/detail/calls/normalise.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder {

template <typename T>
struct NormOptions {
  /// On the device, with one for each column. Either may be null.
  const T* weight = nullptr;
  const T* bias = nullptr;
  /// By default PyTorch's: 1e-5 for layer_norm, and the accumulator's epsilon for rms_norm.
  std::optional<double> epsilon = std::nullopt;
};

namespace detail {
inline namespace WARPLADDER_TARGET {

template <typename Task, typename T>
cudaError_t norm(const T* input, MatrixShape shape, T* output, const NormOptions<T>& options,
                 Workspace* workspace, cudaStream_t stream) {
  using Number = typename Task::Number;
  const double epsilon = options.epsilon.value_or(Task::kUsualEpsilon);
  if (!(epsilon >= 0 && epsilon <= std::numeric_limits<Number>::max())) {
    return cudaErrorInvalidValue;
  }
  const Task task{{options.weight, options.bias}, static_cast<Number>(epsilon)};
  return normalise(task, input, shape, output, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// `(x - mean) / sqrt(variance + epsilon) * weight + bias`. The variance divides by the columns.
template <typename T>
[[nodiscard]] cudaError_t layer_norm(const T* input, MatrixShape shape, T* output,
                                     const NormOptions<std::common_type_t<T>>& options,
                                     Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::norm<detail::LayerNormTask<T>>(input, shape, output, options, &workspace, stream);
}

/// The same. Only very long rows need scratch memory, which is allocated in stream order.
template <typename T>
[[nodiscard]] cudaError_t layer_norm(const T* input, MatrixShape shape, T* output,
                                     const NormOptions<std::common_type_t<T>>& options = {},
                                     cudaStream_t stream = nullptr) {
  return detail::norm<detail::LayerNormTask<T>>(input, shape, output, options, nullptr, stream);
}

/// `x / sqrt(mean(x * x) + epsilon) * weight + bias`.
template <typename T>
[[nodiscard]] cudaError_t rms_norm(const T* input, MatrixShape shape, T* output,
                                   const NormOptions<std::common_type_t<T>>& options,
                                   Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::norm<detail::RmsNormTask<T>>(input, shape, output, options, &workspace, stream);
}

/// The same. Only very long rows need scratch memory, which is allocated in stream order.
template <typename T>
[[nodiscard]] cudaError_t rms_norm(const T* input, MatrixShape shape, T* output,
                                   const NormOptions<std::common_type_t<T>>& options = {},
                                   cudaStream_t stream = nullptr) {
  return detail::norm<detail::RmsNormTask<T>>(input, shape, output, options, nullptr, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
