// Checks the arguments of softmax or a norm, and shares its rows out by their length.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/kernels/normalise.cuh>
#include <warpladder/detail/kernels/normalise_tasks.cuh>
#include <warpladder/matrix_shape.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Job>
cudaError_t launch_held_rows(const Job& job, RowHolders holders, cudaStream_t stream) {
  const bool shared_out = holders.warps > 1;
  const unsigned threads =
      (shared_out ? holders.warps : tuning::Normalise::kWarpsOfShortRows) * kWarpSize;
  const std::size_t blocks =
      shared_out ? job.rows * holders.blocks : divide_up(job.rows * holders.lanes, threads);
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {holders.blocks, 1, 1};
  const cudaLaunchConfig_t config{static_cast<unsigned>(blocks), threads, 0, stream, &cluster,
                                  holders.blocks > 1 ? 1U : 0U};
  return reported(cudaLaunchKernelEx(&config, normalise_held_rows<Job>, job, holders));
}

/// The summaries lie where reductions keep their partial results, so rows go in groups that fit.
template <typename Job>
cudaError_t launch_long_rows(Job job, Workspace& workspace, cudaStream_t stream) {
  using Summary = typename Job::Summary;
  using Tuning = tuning::Normalise;
  if (workspace.status() != cudaSuccess) return workspace.status();
  const std::size_t slices = divide_up(job.columns, Tuning::kWarps * Job::kWarpSpan);
  const auto each = static_cast<unsigned>(divide_up(slices, Tuning::kMostParts));
  const RowParts cut{static_cast<unsigned>(divide_up(slices, each)), each};
  const std::size_t group = kBlockPartialBytes / sizeof(Summary) / cut.parts;
  for (std::size_t left = job.rows; left > 0; left -= job.rows) {
    job.rows = std::min(left, group);
    const auto blocks = static_cast<unsigned>(job.rows) * cut.parts;
    for (const bool writes : {false, true}) {
      normalise_long_rows<<<blocks, Tuning::kWarps * kWarpSize, 0, stream>>>(
          job, cut, WorkspaceLayout::partials<Summary>(workspace), writes);
    }
    job.input += job.rows * job.input_pitch;
    job.output += job.rows * job.output_pitch;
  }
  return cudaGetLastError();
}

/// With no workspace, it makes one if the rows are long enough to need it.
template <typename Job>
cudaError_t share_out_rows(const Job& job, bool may_cluster, Workspace* workspace,
                           cudaStream_t stream) {
  using Tuning = tuning::Normalise;
  const std::size_t vectors = divide_up(job.columns, Job::Span::kWidth);
  const std::size_t warps = divide_up(job.columns, Job::kWarpSpan);
  if (warps == 1) {
    const std::size_t lanes = std::max(divide_up(vectors, Tuning::kVectors),
                                       lesser<std::size_t>(vectors, Tuning::kLanesOfALine));
    return launch_held_rows(job, {1U << bits_for(lanes), 1, 1}, stream);
  }

  if (may_cluster && warps > Tuning::kWarps && warps <= Tuning::kMostWarps * Tuning::kMostBlocks) {
    // What counts is the GPU that the kernel was compiled for, which may be older than this one.
    cudaFuncAttributes kernel{};
    cudaError_t status = reported(cudaFuncGetAttributes(&kernel, normalise_held_rows<Job>));
    if (status != cudaSuccess) return status;
    if (kernel.ptxVersion >= 90) {
      const unsigned blocks = clamped(divide_up(warps, Tuning::kWarps), 1, Tuning::kMostBlocks);
      const auto each = static_cast<unsigned>(divide_up(warps, blocks));
      status = launch_held_rows(job, {kWarpSize, each, blocks}, stream);
      if (status != cudaErrorInvalidClusterSize)
        return status;  // a small part of a GPU has no room
    }
  }
  if (warps <= Tuning::kMostWarps) {
    return launch_held_rows(job, {kWarpSize, static_cast<unsigned>(warps), 1}, stream);
  }
  if (workspace != nullptr) return launch_long_rows(job, *workspace, stream);
  Workspace temporary = WorkspaceLayout::temporary(0, stream);
  return launch_long_rows(job, temporary, stream);
}

template <typename Task, typename T>
cudaError_t normalise(const Task& task, const T* input, MatrixShape shape, T* output,
                      Workspace* workspace, cudaStream_t stream, bool may_cluster = true) {
  static_assert(std::is_same_v<AccumulatorOf<T>, float>,
                "softmax and the norms take float, __half or __nv_bfloat16");
  using Job = NormaliseJob<Task, T>;
  if (workspace != nullptr && workspace->status() != cudaSuccess) return workspace->status();
  if (shape.rows == 0 || shape.columns == 0) return cudaSuccess;

  const std::size_t input_pitch = pitch_of<T>(shape.input_pitch, shape.columns);
  const std::size_t output_pitch = pitch_of<T>(shape.output_pitch, shape.columns);
  if (input == nullptr || output == nullptr || input_pitch == 0 || output_pitch == 0 ||
      is_too_large({shape.rows, shape.columns, 1}) ||
      (input == output && input_pitch != output_pitch)) {
    return cudaErrorInvalidValue;
  }
  const auto is_whole = [&](const T* first, std::size_t pitch) {
    return is_aligned_for<typename Job::Span::Loaded>(first) &&
           (shape.columns | pitch) % Job::Span::kWidth == 0;
  };
  const Job job{task,
                input,
                output,
                shape.rows,
                shape.columns,
                input_pitch,
                output_pitch,
                is_whole(input, input_pitch),
                is_whole(output, output_pitch)};
  return share_out_rows(job, may_cluster, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
