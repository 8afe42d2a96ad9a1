// The single-pass reduction. What it reduces is a task; reduce_tasks.cuh says what a task provides.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <warpladder/block_reduce.cuh>
#include <warpladder/detail/hand_over.cuh>
#include <warpladder/detail/reduce_plan.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {

template <typename Task, typename Result>
struct Reduction {
  using Value = decltype(Task::identity);
  static constexpr unsigned kLoads = Task::kLoads;
  /// When one block does it all.
  static constexpr unsigned kLoadsAlone = std::min(kLoads, kLoadsInFlight);
  static constexpr unsigned kBlocksEach = Task::kBlocksEach;

  Task task;
  ReducePlan plan;
  Value* partials;
  unsigned* arrivals;  ///< the total's counter, then each group's
  Result* result;

  /// This thread's share of one tile, which ends early if fewer than a tile's vectors are left.
  /// `index` and `end` count from vector `first`, so that 32 bits are enough for them.
  template <unsigned BlockSize, unsigned Loads = kLoads>
  __device__ Value add_tile(Value value, std::size_t first, unsigned index, unsigned end) {
    decltype(task.load(first, index)) loaded[Loads] = {};
#pragma unroll
    for (unsigned load = 0; load < Loads; ++load) {
      const unsigned place = index + load * BlockSize;
      if (place < end) loaded[load] = task.load(first, place);
    }
#pragma unroll
    for (unsigned load = 0; load < Loads; ++load) {
      const unsigned place = index + load * BlockSize;
      if (place < end) value = task.add(value, loaded[load], first + place);
    }
    return value;
  }

  /// The last threads take the loose elements: a partly filled tile leaves them idle.
  template <unsigned BlockSize>
  __device__ Value add_loose(Value value) {
    const unsigned from_end = BlockSize - 1 - threadIdx.x;
    if (from_end >= task.input.loose_count()) return value;
    return task.reduce(value, task.value_at(task.input.place_of_loose(from_end)));
  }

  [[nodiscard]] __device__ HandOver<Value> group(unsigned index) const {
    return {partials + std::size_t{index} * kGroupSize, arrivals + 1 + index, kGroupSize};
  }

  /// Its members are the blocks in no group, and then the groups.
  [[nodiscard]] __device__ HandOver<Value> total() const {
    const unsigned grouped = plan.groups * kGroupSize;
    return {partials + grouped, arrivals, plan.blocks() - grouped + plan.groups};
  }
};

template <unsigned BlockSize, typename Job>
__global__ void __launch_bounds__(BlockSize) reduce_in_one_block(Job job) {
  const auto end = static_cast<unsigned>(job.task.input.vector_count());
  auto value =
      job.template add_tile<BlockSize, Job::kLoadsAlone>(job.task.identity, 0, threadIdx.x, end);
  value = block_reduce<BlockSize>(job.template add_loose<BlockSize>(value), job.task.reduce);
  if (threadIdx.x == 0) *job.result = job.task.finish(value);
}

/// Asks for few enough registers to keep the task's blocks on a multiprocessor of 2048 threads.
template <typename Job>
inline constexpr unsigned kResidentBlocks =
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
    Job::kBlocksEach;
#else
    1;
#endif

/// Only a `Large` plan has teams and groups.
template <bool Large, typename Job>
__global__ void __launch_bounds__(kReduceBlockSize, kResidentBlocks<Job>)
    reduce_single_pass(Job job) {
  constexpr unsigned kTile = kReduceBlockSize * Job::kLoads;
  const TileRun run = job.plan.template run_of<Large>(blockIdx.x);

  auto value = job.task.identity;
#pragma unroll 1
  for (unsigned tile = run.first; tile < run.end; tile += run.step) {
    const std::size_t first = std::size_t{tile} * kTile;
    const auto end =
        static_cast<unsigned>(lesser<std::size_t>(job.task.input.vector_count() - first, kTile));
    value = job.template add_tile<kReduceBlockSize>(value, first, threadIdx.x, end);
  }
  if (blockIdx.x == gridDim.x - 1) value = job.template add_loose<kReduceBlockSize>(value);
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

/// A small reduction spends much of its time fetching instructions, so each plan gets a kernel
/// with only the code that it runs.
template <typename Job>
auto kernel_for(const ReducePlan& plan) -> void (*)(Job) {
  if (plan.block_size != kReduceBlockSize) {
    return plan.block_size == 256 ? reduce_in_one_block<256, Job> : reduce_in_one_block<1024, Job>;
  }
  return plan.groups > 0 ? reduce_single_pass<true, Job> : reduce_single_pass<false, Job>;
}

/// A task that seldom runs sets `Rare`: it compiles one kernel, which suits any plan, not four.
template <bool Rare = false, typename Task, typename Result>
cudaError_t launch_reduction(const Task& task, Result* result, Workspace& workspace,
                             cudaStream_t stream) {
  using Job = Reduction<Task, Result>;
  using Value = typename Job::Value;
  static_assert(sizeof(Value) <= 256, "the result type may take at most 256 bytes");
  if (result == nullptr) return cudaErrorInvalidValue;
  if (workspace.status() != cudaSuccess) return workspace.status();

  const std::size_t vectors = task.input.vector_count();
  const std::size_t threads_alone = divide_up(vectors, Job::kLoadsAlone);
  const bool alone = !Rare && threads_alone <= kLargestBlock;
  const ReducePlan plan = alone ? plan_one_block(threads_alone)
                                : plan_many_blocks(divide_up(vectors, Job::kLoads), sizeof(Value));
  const Job job{task, plan, WorkspaceLayout::partials<Value>(workspace),
                WorkspaceLayout::arrivals(workspace), result};

  void (*single_pass)(Job) = reduce_single_pass<true, Job>;
  if constexpr (!Rare) single_pass = kernel_for<Job>(plan);
  single_pass<<<plan.blocks(), plan.block_size, 0, stream>>>(job);
  return cudaGetLastError();
}

}  // namespace warpladder::detail
