// Keeps some elements of an array, in their order. `output` must not overlap the input, and nothing
// in it is written past the count.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/calls/ring.cuh>
#include <warpladder/detail/kernels/select.cuh>
#include <warpladder/detail/kernels/select_ring.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {
inline namespace WARPLADDER_TARGET {

/// The extra bytes that a Workspace needs for `select`.
template <typename T>
constexpr std::size_t select_scratch_bytes(std::size_t count) {
  using Tuning = detail::tuning::Select<T>;
  if (count > detail::kMostElements) return 0;
  return detail::CountChain::slots_for(detail::divide_up(count, Tuning::kTile)) *
         Tuning::kSlotStride * sizeof(detail::Slot<std::size_t>);
}

}  // namespace WARPLADDER_TARGET

namespace detail {
inline namespace WARPLADDER_TARGET {

struct IsSet {
  template <typename Mask>
  __device__ bool operator()(Mask flag) const {
    return flag != 0;
  }
};

template <typename Job>
cudaError_t launch_select(Job job, Workspace& workspace, cudaStream_t stream) {
  using T = typename Job::Element;
  using Tuning = typename Job::Tuning;
  static_assert(sizeof(T) <= 128, "an element may take at most 128 bytes");
  const cudaError_t status = WorkspaceLayout::ready(workspace, select_scratch_bytes<T>(job.count));
  if (status != cudaSuccess) return status;
  if (job.kept == nullptr || job.count > kMostElements) return cudaErrorInvalidValue;
  if (job.count == 0) return reported(cudaMemsetAsync(job.kept, 0, sizeof(std::size_t), stream));
  if (job.sources.first == nullptr || job.sources.last() == nullptr || job.output == nullptr ||
      job.output == job.sources.first) {
    return cudaErrorInvalidValue;
  }

  const auto tiles = static_cast<unsigned>(divide_up(job.count, Tuning::kTile));
  job.tickets = tiles > 1 ? WorkspaceLayout::tickets(workspace) : nullptr;
  job.slots = WorkspaceLayout::extra<Slot<std::size_t>>(workspace);
  if constexpr (sizeof(T) <= 16) {
    if (job.count >= tuning::SelectRing<Job::kElementBytes>::kLeastBytes / Job::kElementBytes &&
        launch_ring(SelectInRing<Job>{job}, job.count, job.tickets, stream))
      return cudaGetLastError();
  }
  const bool wide = have_vectors<Tuning::kWidth>(job.sources);
  const auto kernel = wide ? select_tiles<true, Job> : select_tiles<false, Job>;
  kernel<<<tiles, Tuning::kWarps * kWarpSize, 0, stream>>>(job);
  return cudaGetLastError();
}

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// Keeps each element for which `test(element)` is true, and writes their number to `kept`.
template <typename T, typename Test>
[[nodiscard]] cudaError_t select(const T* input, std::size_t count, T* output, std::size_t* kept,
                                 Test test, Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::launch_select(detail::SelectJob<Test, T>{{input, {}}, count, output, kept, test},
                               workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Test>
[[nodiscard]] cudaError_t select(const T* input, std::size_t count, T* output, std::size_t* kept,
                                 Test test, cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(select_scratch_bytes<T>(count), stream);
  return select(input, count, output, kept, test, workspace, stream);
}

/// Keeps `input[i]` where `mask[i]` is not zero.
template <typename T, typename Mask>
[[nodiscard]] cudaError_t select(const T* input, const Mask* mask, std::size_t count, T* output,
                                 std::size_t* kept, Workspace& workspace,
                                 cudaStream_t stream = nullptr) {
  static_assert(std::is_integral_v<Mask> && sizeof(Mask) == 1, "a mask is of bools or bytes");
  return detail::launch_select(
      detail::SelectJob<detail::IsSet, T, Mask>{{input, {mask, {}}}, count, output, kept, {}},
      workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T, typename Mask>
[[nodiscard]] cudaError_t select(const T* input, const Mask* mask, std::size_t count, T* output,
                                 std::size_t* kept, cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(select_scratch_bytes<T>(count), stream);
  return select(input, mask, count, output, kept, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
