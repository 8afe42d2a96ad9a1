#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/kernels/reduce_flat.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A task that seldom runs sets `Rare`: it compiles one kernel, which suits any plan, not four.
template <bool Rare = false, typename Task, typename Result>
cudaError_t launch_reduction(const Task& task, Result* result, Workspace& workspace,
                             cudaStream_t stream) {
  using Job = Reduction<Task, Result>;
  using Value = typename Job::Value;
  const std::size_t vectors = task.input.vector_count();
  if (result == nullptr) return cudaErrorInvalidValue;
  if (workspace.status() != cudaSuccess) return workspace.status();

  const std::size_t threads_alone = divide_up(vectors, Job::kLoadsAlone);
  const bool alone = !Rare && threads_alone <= kLargestBlock;
  const ReducePlan plan = alone ? plan_one_block(threads_alone)
                                : plan_many_blocks(divide_up(vectors, Job::kLoads), sizeof(Value));
  const Job job{task, plan, WorkspaceLayout::partials<Value>(workspace),
                WorkspaceLayout::arrivals(workspace), result};

  void (*kernel)(Job) = reduce_single_pass<true, Job>;
  if constexpr (!Rare) {
    // A small reduction spends much of its time fetching instructions, so each plan gets a kernel
    // with only the code that it runs.
    if (plan.groups == 0) kernel = reduce_single_pass<false, Job>;
    if (plan.block_size == 256) kernel = reduce_in_one_block<256, Job>;
    if (plan.block_size == kLargestBlock) kernel = reduce_in_one_block<kLargestBlock, Job>;
  }
  kernel<<<plan.blocks(), plan.block_size, 0, stream>>>(job);
  return cudaGetLastError();
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
