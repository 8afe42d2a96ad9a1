#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/kernels/unique.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// The extra bytes that a Workspace needs for `unique`.
constexpr std::size_t unique_scratch_bytes(std::size_t count) {
  const std::size_t tiles = detail::divide_up(detail::lesser(count, detail::kMostElements),
                                              detail::tuning::Unique::kTile);
  return detail::RunChain::slots_for(tiles) * sizeof(detail::Slot<detail::Runs>);
}

/// Writes the first of each run of equal keys, the run's length unless `counts` is null, and how
/// many runs were `found`. Keys are equal as for a sort, so sorted keys give each value once.
template <typename Key>
[[nodiscard]] cudaError_t unique(const Key* keys, std::size_t count, Key* values,
                                 std::uint64_t* counts, std::size_t* found, Workspace& workspace,
                                 cudaStream_t stream = nullptr) {
  using Bits = typename detail::KeyOrder<Key>::Bits;
  using Layout = detail::WorkspaceLayout;
  using Tuning = detail::tuning::Unique;
  const cudaError_t status = Layout::ready(workspace, unique_scratch_bytes(count));
  if (status != cudaSuccess) return status;
  if (found == nullptr || count > detail::kMostElements ||
      (count > 0 && (keys == nullptr || values == nullptr || keys == values))) {
    return cudaErrorInvalidValue;
  }
  const unsigned tiles = detail::clamped(detail::divide_up(count, Tuning::kTile), 1, ~0U);
  detail::find_runs<Key><<<tiles, Tuning::kThreads, 0, stream>>>(
      reinterpret_cast<const Bits*>(keys), count, reinterpret_cast<Bits*>(values), counts, found,
      Layout::tickets(workspace), Layout::extra<detail::Slot<detail::Runs>>(workspace));
  return cudaGetLastError();
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename Key>
[[nodiscard]] cudaError_t unique(const Key* keys, std::size_t count, Key* values,
                                 std::uint64_t* counts, std::size_t* found,
                                 cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(unique_scratch_bytes(count), stream);
  return unique(keys, count, values, counts, found, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
