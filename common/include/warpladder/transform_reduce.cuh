#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/axis.hpp>
#include <warpladder/detail/calls/reduce.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// Writes to `*result` the combination, by `reduce`, of `transform(element)` for every element.
/// `extent` is a count or an Axis, as for sum.
///
/// `reduce` must be associative and commutative, and `identity` must leave any value unchanged:
/// it is used many times, and is the result for an empty input. `input` and `result` are device
/// pointers. The call enqueues one kernel on `stream` and returns; it allocates nothing.
template <typename T, typename Value, typename Reduce, typename Transform,
          typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t transform_reduce(const T* input, Extent extent, Value* result,
                                           std::common_type_t<Value> identity, Reduce reduce,
                                           Transform transform, Workspace& workspace,
                                           cudaStream_t stream = nullptr) {
  const detail::ArrayTask<T, Value, Reduce, Transform> task{
      {input, detail::length_of(extent)}, identity, reduce, transform};
  return detail::reduce_over(task, extent, result, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Value, typename Reduce, typename Transform,
          typename Extent = detail::InBraces>
[[nodiscard]] cudaError_t transform_reduce(const T* input, Extent extent, Value* result,
                                           std::common_type_t<Value> identity, Reduce reduce,
                                           Transform transform, cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return transform_reduce(input, extent, result, identity, reduce, transform, workspace, stream);
}

/// Over two arrays: combines `transform(left[i], right[i])` for all i < count.
///
/// The arrays may differ in type and in alignment. It is fastest when both start the same number
/// of elements into their allocations.
template <typename Left, typename Right, typename Value, typename Reduce, typename Transform>
[[nodiscard]] cudaError_t transform_reduce(const Left* left, const Right* right, std::size_t count,
                                           Value* result, std::common_type_t<Value> identity,
                                           Reduce reduce, Transform transform, Workspace& workspace,
                                           cudaStream_t stream = nullptr) {
  if ((left == nullptr || right == nullptr) && count > 0) return cudaErrorInvalidValue;
  const auto launch = [&](auto in_step) {
    const detail::PairTask<in_step, Left, Right, Value, Reduce, Transform> task{
        {{left, count}, right}, identity, reduce, transform};
    return detail::launch_reduction</*Rare=*/!in_step>(task, result, workspace, stream);
  };
  return detail::in_step(left, right) ? launch(std::true_type{}) : launch(std::false_type{});
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename Left, typename Right, typename Value, typename Reduce, typename Transform>
[[nodiscard]] cudaError_t transform_reduce(const Left* left, const Right* right, std::size_t count,
                                           Value* result, std::common_type_t<Value> identity,
                                           Reduce reduce, Transform transform,
                                           cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return transform_reduce(left, right, count, result, identity, reduce, transform, workspace,
                          stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
