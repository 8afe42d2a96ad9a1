#pragma once

#include <warpladder/norms.cuh>
#include <warpladder/softmax.cuh>

#include "binding.hpp"

namespace ladder::bindings {

template <typename T>
Workspace* workspace_for_rows(Call& call, std::size_t columns) {
  return detail::always_held<T>(columns) ? nullptr : &call.workspace();
}

template <typename T>
cudaError_t softmax(Call& call, const T* input, T* output, std::size_t rows, std::size_t columns) {
  return detail::normalise(detail::SoftmaxTask<T>{}, input, {rows, columns}, output,
                           workspace_for_rows<T>(call, columns), call.stream);
}

template <typename T, template <typename> typename Task>
cudaError_t norm(Call& call, const T* input, const T* weight, const T* bias, T* output,
                 std::size_t rows, std::size_t columns, Flag has_epsilon, double epsilon) {
  warpladder::NormOptions<T> options{weight, bias};
  if (has_epsilon != 0) options.epsilon = epsilon;
  return detail::norm<Task<T>>(input, {rows, columns}, output, options,
                               workspace_for_rows<T>(call, columns), call.stream);
}

}  // namespace ladder::bindings
