#pragma once

#include <warpladder/norms.cuh>
#include <warpladder/softmax.cuh>

#include "binding.hpp"

namespace ladder::bindings {

template <typename T>
Workspace* workspace_for_rows(Call& call, std::size_t columns) {
  return detail::always_held<T>(columns) ? nullptr : &call.workspace();
}

template <typename T, bool Logarithms = false>
cudaError_t softmax(Call& call, const T* input, T* output, std::size_t rows, std::size_t columns) {
  using Task = std::conditional_t<Logarithms, detail::LogSoftmaxTask<T>, detail::SoftmaxTask<T>>;
  return detail::normalise(Task{}, input, {rows, columns}, output,
                           workspace_for_rows<T>(call, columns), call.stream);
}

template <typename T, bool Logarithms>
cudaError_t softmax_backward(Call& call, const T* gradient, const T* result, T* of_input,
                             std::size_t rows, std::size_t columns) {
  const std::size_t bytes = warpladder::softmax_backward_scratch_bytes<T>(rows, columns);
  return detail::backward(detail::SoftmaxBackwardTask<T, Logarithms>{}, gradient, result,
                          {rows, columns}, of_input, bytes > 0 ? &call.workspace(bytes) : nullptr,
                          call.stream);
}

template <typename T, template <typename, typename> typename Task, typename Scale = T>
cudaError_t norm(Call& call, const T* input, const Scale* weight, const Scale* bias, T* output,
                 std::size_t rows, std::size_t columns, Flag has_epsilon, double epsilon) {
  warpladder::NormOptions<Scale> options{weight, bias};
  if (has_epsilon != 0) options.epsilon = epsilon;
  return detail::norm<Task<T, Scale>>(input, {rows, columns}, output, options,
                                      workspace_for_rows<T>(call, columns), call.stream);
}

/// `Centred` for the layer norm. The weight, and its and the bias's gradient, may be null.
template <typename T, bool Centred, typename Scale>
cudaError_t norm_backward(Call& call, const T* gradient, const T* input, const Scale* weight,
                          T* of_input, Scale* of_weight, Scale* of_bias, std::size_t rows,
                          std::size_t columns, Flag has_epsilon, double epsilon) {
  warpladder::NormOptions<Scale> options{weight};
  if (has_epsilon != 0) options.epsilon = epsilon;
  Workspace& workspace = call.workspace(warpladder::norm_backward_scratch_bytes<T>(rows, columns));
  return detail::norm_backward<Centred, T, Scale>(gradient, input, {rows, columns},
                                                  {of_input, of_weight, of_bias}, options,
                                                  &workspace, call.stream);
}

}  // namespace ladder::bindings
