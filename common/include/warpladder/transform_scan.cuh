// Scans with any associative operator, along any axis. The rules at the top of scan.cuh apply.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <warpladder/axis.hpp>
#include <warpladder/detail/calls/scan.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {

template <typename State>
struct ScanOptions {
  /// An element's own value is left out of its result.
  bool exclusive = false;
  /// Each line is scanned from its last element to its first.
  bool reverse = false;
  /// What each line starts from, in place of the identity.
  std::optional<State> start = std::nullopt;
};

inline namespace WARPLADDER_TARGET {

/// The extra bytes that a Workspace needs for `scan` or `transform_scan` with these types.
template <typename T, typename Out = SumOf<T>, typename State = AccumulatorOf<Out>>
constexpr std::size_t scan_scratch_bytes(Axis axis) {
  using Types = detail::ScanTypes<T, State, Out>;
  if (axis.inner == 1) {
    return detail::scan_bytes<detail::DenseRows, Types>({1, axis.outer, axis.length});
  }
  return detail::scan_bytes<detail::DownColumns, Types>({axis.outer, axis.length, axis.inner});
}

/// Along each line, in order: `state = combine(state, before(input[i]))`, and then
/// `output[i] = after(state)`. `combine` must be associative, and need not commute. `identity`
/// must leave any state unchanged, on either side.
template <typename T, typename Out, typename State, typename Combine, typename Before,
          typename After>
[[nodiscard]] cudaError_t transform_scan(const T* input, Axis axis, Out* output, State identity,
                                         Combine combine, Before before, After after,
                                         const ScanOptions<std::common_type_t<State>>& options,
                                         Workspace& workspace, cudaStream_t stream = nullptr) {
  const detail::ScanTask<detail::ScanTypes<T, State, Out>, Combine, Before, After> task{
      identity, options.start.value_or(identity), combine, before, after, options.exclusive};
  return detail::scan_along(task, input, axis, output, options.reverse, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Out, typename State, typename Combine, typename Before,
          typename After>
[[nodiscard]] cudaError_t transform_scan(const T* input, Axis axis, Out* output, State identity,
                                         Combine combine, Before before, After after,
                                         const ScanOptions<std::common_type_t<State>>& options = {},
                                         cudaStream_t stream = nullptr) {
  Workspace workspace =
      detail::WorkspaceLayout::temporary(scan_scratch_bytes<T, Out, State>(axis), stream);
  return transform_scan(input, axis, output, identity, combine, before, after, options, workspace,
                        stream);
}

/// With an operator that knows its identity, such as Plus or Maximum. It works in the accumulator
/// of the output's type.
template <typename T, typename Out, typename Operator>
[[nodiscard]] cudaError_t scan(const T* input, Axis axis, Out* output, Operator combine,
                               const ScanOptions<AccumulatorOf<Out>>& options, Workspace& workspace,
                               cudaStream_t stream = nullptr) {
  return transform_scan(input, axis, output, Operator::template identity<AccumulatorOf<Out>>(),
                        combine, Unchanged{}, Unchanged{}, options, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Out, typename Operator>
[[nodiscard]] cudaError_t scan(const T* input, Axis axis, Out* output, Operator combine,
                               const ScanOptions<AccumulatorOf<Out>>& options = {},
                               cudaStream_t stream = nullptr) {
  Workspace workspace =
      detail::WorkspaceLayout::temporary(scan_scratch_bytes<T, Out>(axis), stream);
  return scan(input, axis, output, combine, options, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
