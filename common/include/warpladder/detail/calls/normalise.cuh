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
unsigned prefetch_distance(const Job& job) {
  return static_cast<unsigned>(divide_up(Job::kLeadBytes, job.columns * sizeof(*job.input)));
}

template <typename Job>
cudaError_t launch_short_rows(const Job& job, cudaStream_t stream) {
  using Tuning = tuning::Normalise;
  const std::size_t vectors = divide_up(job.columns, Job::kWidth);
  const unsigned lanes = clamped(divide_up(vectors, Tuning::short_row_vectors(Job::kWidth)),
                                 clamped(vectors, 1, Tuning::kLeastLanes), kWarpSize);
  const unsigned lane_bits = bits_for(lanes);
  const std::size_t of_warp = vectors * (kWarpSize >> lane_bits);
  const unsigned threads = kWarpSize * clamped(divide_up(Tuning::kLeastBlockVectors, of_warp), 1,
                                               Tuning::kWarpsOfShortRows);
  const auto blocks = static_cast<unsigned>(divide_up(job.rows << lane_bits, threads));
  normalise_short_rows<<<blocks, threads, 0, stream>>>(job, lane_bits, prefetch_distance(job));
  return cudaGetLastError();
}

template <typename Job>
cudaError_t launch_held_rows(const Job& job, std::size_t warps, unsigned blocks,
                             cudaStream_t stream) {
  const auto threads = static_cast<unsigned>(divide_up(warps, blocks)) * kWarpSize;
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t config{
      static_cast<unsigned>(job.rows * blocks), threads, 0, stream, &cluster, blocks > 1 ? 1U : 0U};
  return reported(
      cudaLaunchKernelEx(&config, normalise_held_rows<Job>, job, blocks, prefetch_distance(job)));
}

/// The blocks to a row with which a multiprocessor holds the most elements. Registers limit
/// it to the warps of the largest block, so it would hold only one block of 25, but six of 5.
constexpr unsigned blocks_for_row(std::size_t warps) {
  using Tuning = tuning::Normalise;
  unsigned best = 1;
  double most_rows = 0;
  for (unsigned blocks = 1; blocks <= Tuning::kMostBlocks; ++blocks) {
    const std::size_t resident = Tuning::kMostWarps / divide_up(warps, blocks);
    const double rows = static_cast<double>(resident) / blocks;
    // Of two that hold as much, the one with smaller blocks is the faster: they take turns to load.
    if (resident > 0 && rows >= most_rows) {
      best = blocks;
      most_rows = rows;
    }
  }
  return best;
}

/// The summaries lie where reductions keep their partial results, so rows go in groups that fit.
template <typename Job>
cudaError_t launch_long_rows(Job job, Workspace& workspace, cudaStream_t stream) {
  using Summary = typename Job::Summary;
  using OfRow = typename Job::OfRow;
  using Tuning = tuning::Normalise;
  if (workspace.status() != cudaSuccess) return workspace.status();
  const std::size_t slices = divide_up(job.columns, Tuning::kWarps * Job::kWarpSpan);
  const auto each = static_cast<unsigned>(divide_up(slices, Tuning::kMostParts));
  const RowParts cut{static_cast<unsigned>(divide_up(slices, each)), each};
  const std::size_t group =
      std::min(kCounters, kBlockPartialBytes / (sizeof(OfRow) + sizeof(Summary) * cut.parts));
  auto* of_rows = WorkspaceLayout::partials<OfRow>(workspace);
  auto* of_parts = reinterpret_cast<Summary*>(of_rows + group);
  for (std::size_t left = job.rows; left > 0; left -= job.rows) {
    job.rows = std::min(left, group);
    const auto blocks = static_cast<unsigned>(job.rows) * cut.parts;
    summarise_long_rows<<<blocks, Tuning::kWarps * kWarpSize, 0, stream>>>(
        job, cut, of_parts, of_rows, WorkspaceLayout::arrivals(workspace));
    normalise_long_rows<<<blocks, Tuning::kWarps * kWarpSize, 0, stream>>>(job, cut, of_rows);
    job.input += job.rows * job.input_pitch;
    job.output += job.rows * job.output_pitch;
  }
  return cudaGetLastError();
}

/// Whether rows of this length need no workspace, on any GPU.
template <typename T>
constexpr bool always_held(std::size_t columns) {
  using Tuning = tuning::Normalise;
  return columns * sizeof(T) <= Tuning::kMostWarps * kWarpSize * Tuning::kVectors * kVectorBytes;
}

/// With no workspace, it makes one if the rows are long enough to need it.
template <typename Job>
cudaError_t share_out_rows(const Job& job, bool may_cluster, Workspace* workspace,
                           cudaStream_t stream) {
  using Tuning = tuning::Normalise;
  const std::size_t warps = divide_up(job.columns, Job::kWarpSpan);
  if (warps == 1) return launch_short_rows(job, stream);

  const unsigned blocks =
      may_cluster && warps > Tuning::kWarpsWithNoCluster ? blocks_for_row(warps) : 1;
  if (blocks > 1) {
    // What counts is the GPU that the kernel was compiled for, which may be older than this one.
    cudaFuncAttributes kernel{};
    cudaError_t status = reported(cudaFuncGetAttributes(&kernel, normalise_held_rows<Job>));
    if (status != cudaSuccess) return status;
    if (kernel.ptxVersion >= 90) {
      status = launch_held_rows(job, warps, blocks, stream);
      // A small part of a GPU has no room for a cluster.
      if (status != cudaErrorInvalidClusterSize) return status;
    }
  }
  if (warps <= Tuning::kMostWarps) return launch_held_rows(job, warps, 1, stream);
  if (workspace != nullptr) return launch_long_rows(job, *workspace, stream);
  Workspace temporary = WorkspaceLayout::temporary(0, stream);
  return launch_long_rows(job, temporary, stream);
}

template <typename Task, typename T>
cudaError_t normalise(const Task& task, const T* input, MatrixShape shape, T* output,
                      Workspace* workspace, cudaStream_t stream, bool may_cluster = true) {
  static_assert(std::is_floating_point_v<AccumulatorOf<T>> && sizeof(T) <= 8,
                "softmax and the norms take floating point");
  if (workspace != nullptr && workspace->status() != cudaSuccess) return workspace->status();
  if (shape.rows == 0 || shape.columns == 0) return cudaSuccess;

  const std::size_t input_pitch = pitch_of<T>(shape.input_pitch, shape.columns);
  const std::size_t output_pitch = pitch_of<T>(shape.output_pitch, shape.columns);
  if (input == nullptr || output == nullptr || input_pitch == 0 || output_pitch == 0 ||
      is_too_large({shape.rows, shape.columns, 1}) ||
      (input == output && input_pitch != output_pitch)) {
    return cudaErrorInvalidValue;
  }
  const auto launch = [&](auto whole) {
    const NormaliseJob<Task, T, whole> job{task,          input,       output,      shape.rows,
                                           shape.columns, input_pitch, output_pitch};
    return share_out_rows(job, may_cluster, workspace, stream);
  };
  using Loaded = Vector<T, kFullWidth<T>, kVectorBytes>;
  const bool whole = is_aligned_for<Loaded>(input) && is_aligned_for<Loaded>(output) &&
                     task.scales.are_aligned() &&
                     (shape.columns | input_pitch | output_pitch) % kFullWidth<T> == 0;
  return whole ? launch(std::true_type{}) : launch(std::false_type{});
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
