// Checks the arguments of a reduction along an axis, and plans it from the shape alone.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/kernels/reduce_columns.cuh>
#include <warpladder/detail/kernels/reduce_rows.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// The arguments of a kernel that reduces along an axis.
template <typename Task, typename Result>
struct AxisReduction {
  using Value = decltype(Task::identity);

  Task task;  ///< its input starts where the array does
  Axis axis;
  Value* partials;
  unsigned* arrivals;
  Result* results;
};

template <typename Task, typename Result>
void launch_rows(const AxisReduction<Task, Result>& job, cudaStream_t stream) {
  using Tuning = tuning::ReduceRows;
  const std::size_t rows = job.axis.outer;
  const std::size_t vectors = divide_up(job.axis.length, decltype(Task::input)::kWidth);
  if (vectors <= Tuning::kMostTinyVectors) {
    const unsigned lane_bits = bits_for(vectors);
    const auto blocks = static_cast<unsigned>(
        divide_up(rows << lane_bits, std::size_t{Tuning::kThreads} * Tuning::kTinyRowsInFlight));
    reduce_tiny_rows<<<blocks, Tuning::kThreads, 0, stream>>>(job, lane_bits);
    return;
  }

  // How many it would take to load a whole row at once.
  const std::size_t threads = divide_up(vectors, Task::kLoads);
  const bool warps_fill_a_gpu = rows * kWarpSize >= Tuning::kEnoughBlocks * Tuning::kThreads;
  if (threads <= kWarpSize * (warps_fill_a_gpu ? Tuning::kMostWarpTiles : 1)) {
    const unsigned lane_bits = bits_for(lesser<std::size_t>(threads, kWarpSize));
    const auto blocks = static_cast<unsigned>(divide_up(rows << lane_bits, Tuning::kThreads));
    reduce_short_rows<<<blocks, Tuning::kThreads, 0, stream>>>(job, lane_bits);
    return;
  }

  const std::size_t tiles = divide_up(threads, Tuning::kThreads);
  const unsigned each = clamped(rows * tiles / Tuning::kEnoughBlocks, 1, Tuning::kTilesEach);
  const std::size_t room =
      rows > kCounters ? 1 : kBlockPartialBytes / sizeof(job.task.identity) / rows;
  const unsigned parts = clamped(lesser(divide_up(tiles, each), room), 1, Tuning::kEnoughBlocks);
  reduce_long_rows<<<static_cast<unsigned>(rows * parts), Tuning::kThreads, 0, stream>>>(job,
                                                                                         parts);
}

template <typename Shape, typename Job>
void launch_columns(const Job& job, cudaStream_t stream) {
  using Tuning = typename Shape::Tuning;
  const auto [outer, length, inner] = job.axis;
  const std::size_t vectors = inner / Shape::kWidth;
  const std::size_t batches = divide_up(length, Shape::kLoads);

  // Threads go down the rows as far as each has a batch of loads, and the rest go across.
  ColumnPlan plan{};
  const unsigned deepest = clamped(batches, 1, Tuning::kThreads);
  const unsigned widest = power_within(Tuning::kThreads / deepest, Tuning::kThreads);
  plan.across = clamped(vectors, 1, clamped(widest, Tuning::kAcross, Tuning::kThreads));
  // A row that is a little wider would leave its second strip nearly empty.
  if (vectors < 2 * plan.across) plan.across = clamped(vectors, 1, Tuning::kThreads);
  plan.down = lesser(deepest, Tuning::kThreads / plan.across);
  plan.matrices = clamped(outer, 1, Tuning::kThreads / plan.across / plan.down);
  plan.strips = static_cast<unsigned>(divide_up(vectors, plan.across));

  const std::size_t groups = divide_up(outer, plan.matrices) * plan.strips;
  const std::size_t room =
      kBlockPartialBytes / (sizeof(typename Job::Value) * Shape::kWidth * plan.across);
  const std::size_t blocks = lesser<std::size_t>(room, Tuning::kEnoughBlocks);
  plan.parts = clamped(lesser(blocks / groups, batches / plan.down), 1, Tuning::kEnoughBlocks);
  reduce_columns<Shape><<<static_cast<unsigned>(groups * plan.parts),
                          plan.across * plan.down * plan.matrices, 0, stream>>>(job, plan);
}

template <typename T, typename Task, typename Result>
cudaError_t launch_axis_reduction(const Task& task, Axis axis, Result* results,
                                  Workspace& workspace, cudaStream_t stream) {
  using Job = AxisReduction<Task, Result>;
  using Value = typename Job::Value;
  if (workspace.status() != cudaSuccess) return workspace.status();
  if (axis.outer == 0 || axis.inner == 0) return cudaSuccess;
  const T* input = task.input.elements();
  if (results == nullptr || (input == nullptr && axis.length > 0) || is_too_large(axis) ||
      is_too_large({axis.outer, 1, axis.inner})) {
    return cudaErrorInvalidValue;
  }

  const Job job{task, axis, WorkspaceLayout::partials<Value>(workspace),
                WorkspaceLayout::arrivals(workspace), results};
  using Wide = ColumnShape<T, Task, true>;
  if (axis.inner == 1) {
    launch_rows(job, stream);
  } else if (axis.inner % Wide::kWidth == 0 && is_aligned_for<typename Wide::Loaded>(input)) {
    launch_columns<Wide>(job, stream);
  } else {
    launch_columns<ColumnShape<T, Task, false>>(job, stream);
  }
  return cudaGetLastError();
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
