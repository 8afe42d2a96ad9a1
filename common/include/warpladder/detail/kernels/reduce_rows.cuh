// Reduces each row of a matrix. A row is an array to the task, so it may start at any alignment.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/block_reduce.cuh>
#include <warpladder/detail/blocks/hand_over.cuh>
#include <warpladder/detail/kernels/reduce_tasks.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Task, typename Value>
__device__ Value add_loose_of_row(Task& task, Value value, unsigned thread, unsigned threads) {
#pragma unroll 1
  for (unsigned loose = thread; loose < task.input.loose_count(); loose += threads) {
    value = add_loose(task, value, loose);
  }
  return value;
}

/// Reads tiles `part`, `part + parts` and so on of the task's input, as one of `threads`.
template <typename Task>
__device__ auto add_share_of_row(Task& task, unsigned thread, unsigned threads, unsigned part,
                                 unsigned parts) {
  const std::size_t vectors = task.input.vector_count();
  const unsigned tile = threads * Task::kLoads;
  auto value = task.identity;
#pragma unroll 1
  for (std::size_t first = part * tile; first < vectors; first += parts * tile) {
    const auto end = static_cast<unsigned>(lesser<std::size_t>(vectors - first, tile));
    value = add_tile<Task::kLoads, /*Once=*/true>(task, value, first, thread, threads, end);
  }
  return part == 0 ? add_loose_of_row(task, value, thread, threads) : value;
}

/// The job's task for one row. Past the last row, that is empty.
template <typename Job>
__device__ auto task_of_row(const Job& job, std::size_t row) {
  const std::size_t length = row < job.axis.outer ? job.axis.length : 0;
  auto task = job.task;
  task.input = {task.input.elements() + row * length, length};
  return task;
}

/// Each of a row's 2^`lane_bits` neighbouring lanes has at most one vector, so they take several
/// rows at once.
template <typename Job>
__global__ void __launch_bounds__(tuning::ReduceRows::kThreads)
    reduce_tiny_rows(Job job, unsigned lane_bits) {
  using Tuning = tuning::ReduceRows;
  const unsigned lanes = 1U << lane_bits;
  const unsigned lane = threadIdx.x & (lanes - 1);
  const auto row_at = [&](unsigned turn) {
    const std::size_t round = std::size_t{blockIdx.x} * Tuning::kTinyRowsInFlight + turn;
    return (round * Tuning::kThreads + threadIdx.x) >> lane_bits;
  };

  const auto input_at = [&](unsigned turn) { return task_of_row(job, row_at(turn)).input; };
  const auto loaded = load_share<Tuning::kTinyRowsInFlight>(
      [&](unsigned turn) { return lane < input_at(turn).vector_count(); },
      [&](unsigned turn) { return input_at(turn).template load<true>(0, lane); });
#pragma unroll
  for (unsigned turn = 0; turn < Tuning::kTinyRowsInFlight; ++turn) {
    const std::size_t row = row_at(turn);
    auto task = task_of_row(job, row);
    auto value = task.identity;
    if (lane < task.input.vector_count()) value = task.add(value, loaded[turn], lane);
    value = reduce_lanes(add_loose_of_row(task, value, lane, lanes), lanes, task.reduce);
    if (row < job.axis.outer && lane == 0) job.results[row] = task.finish(value);
  }
}

/// A row has 2^`lane_bits` neighbouring lanes.
template <typename Job>
__global__ void __launch_bounds__(tuning::ReduceRows::kThreads)
    reduce_short_rows(Job job, unsigned lane_bits) {
  const std::size_t row = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) >> lane_bits;
  const unsigned lanes = 1U << lane_bits;
  const unsigned lane = threadIdx.x & (lanes - 1);

  auto task = task_of_row(job, row);
  const auto value = reduce_lanes(add_share_of_row(task, lane, lanes, 0, 1), lanes, task.reduce);
  if (row < job.axis.outer && lane == 0) job.results[row] = task.finish(value);
}

/// A row has `parts` neighbouring blocks.
template <typename Job>
__global__ void __launch_bounds__(tuning::ReduceRows::kThreads)
    reduce_long_rows(Job job, unsigned parts) {
  constexpr unsigned kThreads = tuning::ReduceRows::kThreads;
  const unsigned row = blockIdx.x / parts;
  const unsigned part = blockIdx.x % parts;

  auto task = task_of_row(job, row);
  auto value = add_share_of_row(task, threadIdx.x, kThreads, part, parts);
  value = block_reduce<kThreads>(value, task.reduce);
  if (threadIdx.x >= kWarpSize) return;

  if (parts > 1) {
    const HandOver<decltype(value)> others{job.partials + row * parts, job.arrivals + row, parts};
    if (!others.arrive(part, value)) return;
    value =
        others.template combine<tuning::ReduceRows::kPartialsInFlight>(task.identity, task.reduce);
  }
  if (threadIdx.x == 0) job.results[row] = task.finish(value);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
