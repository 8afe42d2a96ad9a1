// Reduces a whole array in one launch. What it reduces is a task; see reduce_tasks.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/block_reduce.cuh>
#include <warpladder/detail/blocks/hand_over.cuh>
#include <warpladder/detail/kernels/reduce_flat_plan.hpp>
#include <warpladder/detail/kernels/reduce_tasks.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Task, typename Result>
struct Reduction {
  using Value = decltype(Task::identity);
  static constexpr unsigned kLoads = Task::kLoads;
  /// When one block does it all.
  static constexpr unsigned kLoadsAlone = lesser(kLoads, tuning::ReduceFlat::kLoads);
  static constexpr unsigned kBlocksEach = Task::kBlocksEach;

  Task task;
  ReducePlan plan;
  Value* partials;
  unsigned* arrivals;  ///< the total's counter, then each group's
  Result* result;

  [[nodiscard]] __device__ HandOver<Value> group(unsigned index) const {
    return {partials + std::size_t{index} * kGroupSize, arrivals + 1 + index, kGroupSize};
  }

  /// Its members are the blocks in no group, and then the groups.
  [[nodiscard]] __device__ HandOver<Value> total() const {
    const unsigned grouped = plan.groups * kGroupSize;
    return {partials + grouped, arrivals, plan.blocks() - grouped + plan.groups};
  }
};

// In both kernels the last threads take the loose elements: a partly filled tile leaves them idle.

template <unsigned BlockSize, typename Job>
__global__ void __launch_bounds__(BlockSize) reduce_in_one_block(Job job) {
  const auto end = static_cast<unsigned>(job.task.input.vector_count());
  auto value =
      add_tile<Job::kLoadsAlone>(job.task, job.task.identity, 0, threadIdx.x, BlockSize, end);
  value = add_loose(job.task, value, BlockSize - 1 - threadIdx.x);
  value = block_reduce<BlockSize>(value, job.task.reduce);
  if (threadIdx.x == 0) *job.result = job.task.finish(value);
}

/// Only a `Large` plan has teams and groups.
template <bool Large, typename Job>
__global__ void __launch_bounds__(kReduceBlockSize,
                                  tuning::on_large_multiprocessors(Job::kBlocksEach))
    reduce_single_pass(Job job) {
  constexpr unsigned kTile = kReduceBlockSize * Job::kLoads;
  const TileRun run = job.plan.template run_of<Large>(blockIdx.x);

  auto value = job.task.identity;
#pragma unroll 1
  for (unsigned tile = run.first; tile < run.end; tile += run.step) {
    const std::size_t first = std::size_t{tile} * kTile;
    const unsigned end = clamped(job.task.input.vector_count() - first, 0, kTile);
    value = add_tile<Job::kLoads>(job.task, value, first, threadIdx.x, kReduceBlockSize, end);
  }
  if (blockIdx.x == gridDim.x - 1) {
    value = add_loose(job.task, value, kReduceBlockSize - 1 - threadIdx.x);
  }
  value = block_reduce<kReduceBlockSize>(value, job.task.reduce);
  if (threadIdx.x >= kWarpSize) return;

  constexpr unsigned kBatch = kGroupSize / kWarpSize;
  const unsigned grouped = job.plan.groups * kGroupSize;
  unsigned member = blockIdx.x - grouped;
  if (Large && blockIdx.x < grouped) {
    const auto group = job.group(blockIdx.x / kGroupSize);
    if (!group.arrive(blockIdx.x % kGroupSize, value)) return;
    value = group.template combine<kBatch>(job.task.identity, job.task.reduce);
    member = gridDim.x - grouped + blockIdx.x / kGroupSize;
  }

  const auto total = job.total();
  if (!total.arrive(member, value)) return;
  value = total.template combine<(Large ? 2 : 1) * kBatch>(job.task.identity, job.task.reduce);
  if (threadIdx.x == 0) *job.result = job.task.finish(value);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
