#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "checking/ledger.hpp"
#include "counting/counts.hpp"
#include "flow/flow.hpp"

namespace warpladder_sim {

inline constexpr unsigned kMostClusterBlocks = 16;

/// What the blocks of one launch have in common.
struct Launch {
  LaunchRequest request;
  bool counting;
  bool checking;
  Counts counts = {};
  Findings findings = {};
  Ledger ledger = {request.shape.block, findings, volume(request.shape.cluster) > 1};
  LaunchFlow flow = {};
  /// Not cudaSuccess once a fault has stopped the launch.
  cudaError_t status = cudaSuccess;
  /// By `__cluster_dims__`, if it is not the request's. The launch has then stopped, to start
  /// again.
  std::optional<dim3> declared_cluster = std::nullopt;

  std::uint64_t rounds = 0;  ///< in which each resident block has had a turn
  std::uint64_t turns = 0;   ///< of single threads

  std::uint64_t steps = 0;  ///< since a thread last finished, or reached new global memory
  std::uint64_t polls = 0;  ///< since a thread last finished

  [[nodiscard]] bool stopped() const { return status != cudaSuccess; }

  void stop(Finding finding) {
    status = finding.fault->status;
    findings.add(std::move(finding));
  }
};

/// Runs every block, unless a fault stops it.
void run_grid(Launch& launch);

// What kernels see, as constants, under the names threadIdx, blockIdx, blockDim and gridDim.
extern "C" {
extern uint3 warpladder_sim_thread_index;
extern uint3 warpladder_sim_block_index;
extern uint3 warpladder_sim_block_size;
extern uint3 warpladder_sim_grid_size;
}

}  // namespace warpladder_sim
