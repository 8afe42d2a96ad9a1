#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "checking/ledger.hpp"
#include "counting/counts.hpp"
#include "counting/trace.hpp"
#include "flow/flow.hpp"
#include "flow/hand_overs.hpp"
#include "sampling/budget.hpp"
#include "sampling/footprint.hpp"
#include "scheduling/rehearsal.hpp"
#include "values/messages.hpp"
#include "waits/touches.hpp"

namespace warpladder_sim {

inline constexpr unsigned kMostClusterBlocks = 16;

/// How much of a launch was run.
struct Coverage {
  std::uint64_t counted_blocks = 0;
  std::uint64_t quick_cost = 0;  ///< of running all of it for its values
  bool sampled = false;          ///< only some blocks were counted
  bool skipped = false;          ///< and some were not even run
  bool abandoned = false;        ///< because those of the sample waited for them
  bool read_incomplete = false;
  bool races_cut_short = false;
};

/// The barrier of a cooperative launch.
struct GridBarrier {
  std::uint64_t arrived = 0;
  std::uint64_t opened = 0;
  Knowledge gathered;          ///< from all that have arrived so far
  Knowledge released;          ///< when it opened last
  std::optional<uint3> ended;  ///< a block that can no longer arrive
};

/// What the blocks of one launch have in common.
struct Launch {
  LaunchRequest request;
  bool counting;
  bool checking;
  /// For a block's static and dynamic shared memory together.
  std::size_t most_shared = 0;
  std::size_t static_shared = 0;  ///< the most that a block has been seen to use
  bool follows_hand_overs = counting || settings().hand_overs;
  HandOvers hand_overs = {};
  RehearsedLaunch rehearsed = {};
  Counts counts = {};
  Findings findings = {};
  Ledger ledger = {request.shape.block, findings, volume(request.shape.cluster) > 1};
  LaunchFlow flow = {};
  std::map<Step, AtomicsSoFar> atomics = {};
  Traces traces = {};
  Messages messages = {};
  Footprint footprint = {};
  Touches touches = Touches();
  /// So even the blocks outside a sample say which bytes of device memory they touch.
  bool streams_may_overlap = false;
  Coverage coverage = {};
  Effort observed = {};
  Effort quick = {};
  GridBarrier barrier = {};
  std::vector<const Region*> addressed_variables = {};  ///< by __cvta_generic_to_shared
  bool stop_is_withheld = false;
  /// Not cudaSuccess once a fault has stopped the launch.
  cudaError_t status = cudaSuccess;
  /// By `__cluster_dims__`, if it is not the request's. The launch has then stopped, to start
  /// again.
  std::optional<dim3> declared_cluster = std::nullopt;

  std::uint64_t rounds = 0;  ///< in which each resident block has had a turn

  std::uint64_t steps = 0;         ///< since a thread last finished, or reached new global memory
  std::uint64_t polls = 0;         ///< since a thread last finished
  std::uint64_t stretch = 1;       ///< goes up whenever `steps` starts again
  std::uint64_t advanced = 0;      ///< `steps` when a loop was last seen to be on its way to an end
  std::uint64_t watched_from = 0;  ///< the `steps` from which loops are watched
  bool is_skipping = false;        ///< blocks, for which others may wait

  [[nodiscard]] bool stopped() const { return status != cudaSuccess || coverage.abandoned; }
  /// What the program is told.
  [[nodiscard]] cudaError_t error() const { return stop_is_withheld ? cudaSuccess : status; }

  [[nodiscard]] Effort effort() const {
    return {observed.steps + quick.steps, observed.turns + quick.turns};
  }

  void close_footprint() {
    coverage.read_incomplete = footprint.reads_incomplete();
    footprint.close(request, !coverage.skipped && !stopped());
  }

  void note_progress() {
    steps = advanced = 0;
    ++stretch;
  }

  void stop(Finding finding) {
    stop_is_withheld = findings.withholds(*finding.fault);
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
/// Which copy of its kernel a thread starts; see python/warpladder/_sim/hooks/optimising.py.
extern bool warpladder_sim_is_quick;
}

}  // namespace warpladder_sim
