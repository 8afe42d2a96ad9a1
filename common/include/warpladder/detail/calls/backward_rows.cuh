// Checks the arguments of a backward pass along rows, and plans it from the shape alone.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/calls/resident_blocks.hpp>
#include <warpladder/detail/kernels/backward_rows.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Job>
constexpr BackwardPlan plan_backward(std::size_t rows, std::size_t columns) {
  using Tuning = typename Job::Tuning;
  const std::size_t vectors = divide_up(columns, Job::kWidth);
  const std::size_t threads = divide_up(vectors, Job::kVectors);
  BackwardPlan plan{};
  plan.slices = static_cast<unsigned>(divide_up(threads, Job::kMostLanes));
  const unsigned wanted = clamped(divide_up(threads, plan.slices),
                                  clamped(vectors, 1, Tuning::kLeastLanes), Job::kMostLanes);
  plan.lanes = wanted <= kWarpSize
                   ? 1U << bits_for(wanted)
                   : static_cast<unsigned>(divide_up(wanted, kWarpSize)) * kWarpSize;
  plan.teams = plan.slices > 1 ? 1 : std::max(1U, Tuning::kThreads / plan.lanes);
  const std::size_t turns = divide_up(rows, plan.teams);
  plan.parts = static_cast<unsigned>(turns);
  if constexpr (Job::Task::kIsNorm) {
    const unsigned each = Tuning::kMostThreads / (plan.lanes * plan.teams);
    plan.parts = clamped(Tuning::kMultiprocessors * each / plan.slices, 1, plan.parts);
  }
  return plan;
}

/// Where the column sums, the slices' sums and the rows' records end, in the extra bytes.
struct BackwardScratch {
  std::size_t column_sums;
  std::size_t of_slices;
  std::size_t of_rows;
};

template <typename Job>
constexpr BackwardScratch backward_scratch(std::size_t rows, std::size_t columns) {
  if (rows == 0 || columns == 0 || is_too_large({rows, columns, 1})) return {};
  const BackwardPlan plan = plan_backward<Job>(rows, columns);
  const std::size_t sliced = plan.slices > 1 ? rows : 0;
  const std::size_t sums = Job::Task::kIsNorm ? 2 * columns * plan.parts : 0;
  const std::size_t first = sums * sizeof(typename Job::Number);
  const std::size_t second = first + sliced * plan.slices * sizeof(typename Job::Sums);
  return {first, second, second + sliced * sizeof(typename Job::Task::Row)};
}

template <typename Task, typename T>
constexpr std::size_t backward_bytes(std::size_t rows, std::size_t columns) {
  return std::max(backward_scratch<BackwardJob<Task, T, true>>(rows, columns).of_rows,
                  backward_scratch<BackwardJob<Task, T, false>>(rows, columns).of_rows);
}

template <BackwardPass Pass, typename Job>
void launch_pass(const Job& job, BackwardPlan plan, cudaStream_t stream) {
  const auto kernel = backward_rows<Pass, Job>;
  const unsigned threads = plan.lanes * plan.teams;
  const std::size_t weights = plan.lanes * Job::kVectors * sizeof(typename Job::Weights);
  std::size_t shared = 0;
  if constexpr (Job::Task::kIsNorm)
    shared = std::max(weights, threads * Job::kWidth * sizeof(typename Job::Number));
  if constexpr (!Job::kInRegisters) {
    const std::size_t staged = weights + 4 * threads * Job::kVectors * kVectorBytes;
    const std::size_t room = allow_all_shared_memory(kernel);
    plan.staged = staged * (Job::Tuning::kMostThreads / threads) <= room;
    if (plan.staged) shared = staged;
  }
  kernel<<<plan.parts * plan.slices, threads, shared, stream>>>(job, plan);
}

template <typename Job, typename Scale>
cudaError_t launch_backward(Job job, Scale* of_weight, Scale* of_bias, Workspace* workspace,
                            cudaStream_t stream) {
  constexpr unsigned kThreads = tuning::BackwardSums::kThreads;
  BackwardPlan plan = plan_backward<Job>(job.rows, job.columns);
  plan.lead =
      static_cast<unsigned>(divide_up(Job::Tuning::kLeadBytes, job.columns * sizeof(*job.values)));
  if (Job::Task::kIsNorm) plan.lead = plan.parts * plan.teams;
  const BackwardScratch ends = backward_scratch<Job>(job.rows, job.columns);
  auto* scratch = ends.of_rows > 0 ? WorkspaceLayout::extra<std::byte>(*workspace) : nullptr;
  if (of_weight != nullptr || of_bias != nullptr)
    job.column_sums = reinterpret_cast<typename Job::Number*>(scratch);

  if (plan.slices == 1) {
    launch_pass<BackwardPass::kWholeRows>(job, plan, stream);
  } else {
    job.of_slices = reinterpret_cast<typename Job::Sums*>(scratch + ends.column_sums);
    job.of_rows = reinterpret_cast<typename Job::Task::Row*>(scratch + ends.of_slices);
    const auto settling = static_cast<unsigned>(divide_up(job.rows * kWarpSize, kThreads));
    launch_pass<BackwardPass::kSumSlices>(job, plan, stream);
    settle_sliced_rows<<<settling, kThreads, 0, stream>>>(job, plan.slices);
    launch_pass<BackwardPass::kFinishSlices>(job, plan, stream);
    // A failure shows as the last error.
    static_cast<void>(cudaMemsetAsync(job.of_slices, 0, ends.of_rows - ends.column_sums, stream));
  }
  if constexpr (Job::Task::kIsNorm) {
    if (job.column_sums != nullptr) {
      const auto strips = static_cast<unsigned>(divide_up(2 * job.columns, kWarpSize));
      add_column_sums<<<strips, kThreads, 0, stream>>>(job.column_sums, plan.parts, job.columns,
                                                       of_weight, of_bias);
    }
  }
  return cudaGetLastError();
}

/// With no workspace, it makes one if it needs any.
template <typename Task, typename T>
cudaError_t backward(const Task& task, const T* gradient, const T* values, MatrixShape shape,
                     T* output, Workspace* workspace, cudaStream_t stream,
                     typename Task::Scale* of_weight = nullptr,
                     typename Task::Scale* of_bias = nullptr) {
  static_assert(std::is_floating_point_v<AccumulatorOf<T>> && sizeof(T) <= 8,
                "softmax and the norms take floating point");
  const std::size_t bytes = backward_bytes<Task, T>(shape.rows, shape.columns);
  if (workspace == nullptr && bytes > 0) {
    Workspace temporary = WorkspaceLayout::temporary(bytes, stream);
    return backward(task, gradient, values, shape, output, &temporary, stream, of_weight, of_bias);
  }
  cudaError_t status =
      workspace == nullptr ? cudaSuccess : WorkspaceLayout::ready(*workspace, bytes);
  if (status != cudaSuccess || shape.columns == 0) return status;
  if (shape.rows == 0) {
    for (auto* sums : {of_weight, of_bias}) {
      if (sums != nullptr && status == cudaSuccess)
        status = reported(cudaMemsetAsync(sums, 0, shape.columns * sizeof(*sums), stream));
    }
    return status;
  }

  const std::size_t input_pitch = pitch_of<T>(shape.input_pitch, shape.columns);
  const std::size_t output_pitch = pitch_of<T>(shape.output_pitch, shape.columns);
  if (gradient == nullptr || values == nullptr || output == nullptr || output == gradient ||
      output == values || input_pitch == 0 || output_pitch == 0 ||
      is_too_large({shape.rows, shape.columns, 1})) {
    return cudaErrorInvalidValue;
  }
  const auto launch = [&](auto wide) {
    const BackwardJob<Task, T, wide> job{task,       gradient,      values,      output,
                                         shape.rows, shape.columns, input_pitch, output_pitch};
    return launch_backward(job, of_weight, of_bias, workspace, stream);
  };
  using Loaded = typename BackwardJob<Task, T, true>::Loaded;
  bool wide = is_aligned_for<Loaded>(gradient) && is_aligned_for<Loaded>(values) &&
              is_aligned_for<Loaded>(output) &&
              (shape.columns | input_pitch | output_pitch) % kFullWidth<T> == 0;
  if constexpr (Task::kIsNorm) wide = wide && is_aligned_for<Loaded>(task.weight);
  return wide ? launch(std::true_type{}) : launch(std::false_type{});
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
