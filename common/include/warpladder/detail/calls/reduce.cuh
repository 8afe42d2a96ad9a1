// A reduction's `Extent` is a count or an Axis, and only the kernels for that one are compiled.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/detail/calls/reduce_axis.cuh>
#include <warpladder/detail/calls/reduce_flat.cuh>
#include <warpladder/operators.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// The default `Extent`. One size in braces does not compile: it could be meant as a count.
struct InBraces : Axis {
  constexpr InBraces(std::size_t before, std::size_t own, std::size_t after = 1)
      : Axis{before, own, after} {}
};

/// How many elements go into each result.
template <typename Extent>
constexpr std::size_t length_of(Extent extent) {
  if constexpr (std::is_convertible_v<Extent, Axis>) {
    return Axis(extent).length;
  } else {
    return static_cast<std::size_t>(extent);
  }
}

/// The task's input is the first line of the extent.
template <typename Task, typename Extent, typename Result>
cudaError_t reduce_over(const Task& task, Extent extent, Result* results, Workspace& workspace,
                        cudaStream_t stream) {
  using T = ElementAt<decltype(task.input.elements())>;
  if constexpr (std::is_convertible_v<Extent, Axis>) {
    return launch_axis_reduction<T>(task, extent, results, workspace, stream);
  } else {
    if (task.input.elements() == nullptr && length_of(extent) > 0) return cudaErrorInvalidValue;
    return launch_reduction(task, results, workspace, stream);
  }
}

/// By one of the library's operators. It works in the result's accumulator, and rounds once.
template <typename Operator, typename T, typename Extent, typename Result>
cudaError_t reduce_numbers(const T* input, Extent extent, Result* results, Workspace& workspace,
                           cudaStream_t stream) {
  using Value = AccumulatorOf<Result>;
  const ArrayTask<T, Value, Operator, Unchanged, Result> task{
      {input, length_of(extent)}, Operator::template identity<Value>(), {}, {}};
  return reduce_over(task, extent, results, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
