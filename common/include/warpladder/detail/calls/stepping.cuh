// Plans a SteppingJob from its shape and strides alone.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/kernels/stepping.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// The chunks' maps lie where reductions keep their partial results.
template <bool InTeams, typename Job>
void launch_walk(const Job& job, Workspace& workspace, cudaStream_t stream) {
  using Shape = SteppingShape<Job, InTeams>;
  using Tuning = tuning::Stepping;
  using Map = typename Job::Map;
  const std::size_t lines = job.lines.count();
  const std::size_t strips = divide_up(job.lines.length, Shape::kStrip);
  const unsigned lanes = InTeams ? 1U << bits_for(clamped(strips, 1, kWarpSize)) : 1;
  const std::size_t rounds = divide_up(strips, lanes);
  unsigned chunks = 1;
  if (lines * lanes < Tuning::enough_threads(InTeams) && rounds >= Tuning::kLeastRoundsToCut) {
    chunks =
        clamped(lesser(rounds / Tuning::kLeastRounds, kBlockPartialBytes / sizeof(Map) / lines), 1,
                clamped(Tuning::kThreadsWhenCut / (lines * lanes), 1, Tuning::kMostChunks));
  }
  const std::size_t each = divide_up(rounds, chunks);
  const SteppingPlan<Map> plan{lanes, static_cast<unsigned>(divide_up(rounds, each)),
                               each * lanes * Shape::kStrip,
                               WorkspaceLayout::partials<Map>(workspace),
                               InTeams || lines * chunks <= Tuning::kMostThreadsAhead};

  const auto blocks =
      static_cast<unsigned>(divide_up(lines * plan.chunks * lanes, Tuning::kThreads));
  const auto warp_each = static_cast<unsigned>(divide_up(lines * kWarpSize, Tuning::kThreads));
  if (plan.chunks > 1) {
    step_lines<Shape, false><<<blocks, Tuning::kThreads, 0, stream>>>(job, plan);
    link_chunks<<<warp_each, Tuning::kThreads, 0, stream>>>(job, plan);
  }
  step_lines<Shape, true><<<blocks, Tuning::kThreads, 0, stream>>>(job, plan);
  if constexpr (Job::kBackward) {
    if (plan.chunks > 1 && job.sums_factors())
      add_chunk_sums<<<warp_each, Tuning::kThreads, 0, stream>>>(job, plan);
  }
}

/// `reverse` is the direction of the forward pass. Lines of no steps are left alone.
template <typename Job>
cudaError_t launch_stepping(Job job, bool reverse, Workspace& workspace, cudaStream_t stream) {
  static_assert(std::is_floating_point_v<typename Job::Number>,
                "a recurrence takes floating point");
  if (workspace.status() != cudaSuccess) return workspace.status();
  if (job.lines.length == 0 || job.lines.count() == 0) return cudaSuccess;
  if (job.b.first == nullptr || job.h.first == nullptr ||
      (job.of_a.first != nullptr && job.forward.first == nullptr) ||
      is_too_large({job.lines.count(), job.lines.length, 1})) {
    return cudaErrorInvalidValue;
  }
  const bool in_teams = job.h.strides.step < tuning::Stepping::kLeastSideBySide;
  if (reverse != Job::kBackward) job.reverse();
  (in_teams ? launch_walk<true, Job> : launch_walk<false, Job>)(job, workspace, stream);
  return cudaGetLastError();
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
