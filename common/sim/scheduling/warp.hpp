#pragma once

#include <array>

#include "checking/checker.hpp"
#include "counting/replay.hpp"
#include "demand/block_demand.hpp"
#include "scheduling/thread.hpp"

namespace warpladder_sim {

/// Runs up to 32 threads, joins their warp calls, and has their steps counted.
class Warp {
 public:
  Warp(Launch& launch, Checker& checker, BlockDemand& demand, unsigned index);

  void add(Thread& thread);
  /// Either may be null.
  void start(Counts* counts, Trace* trace);

  /// Gives the lanes a few turns. False if none of them can run any further.
  bool advance();

  /// For a warp that can run no further: stops the launch if lanes are stuck in a warp call.
  void check_not_stuck();

 private:
  [[nodiscard]] std::uint32_t lanes_in(State state) const;
  [[nodiscard]] WarpCalls waiting_calls() const;
  bool run_lanes();
  void finish_calls();
  void answer_active_mask(const WarpCalls& calls, std::uint32_t asking);
  void finish_call(const WarpCalls& calls, std::uint32_t lanes);
  void share_what_was_heard(std::uint32_t lanes);
  void pass_tags(const WarpCalls& calls, std::uint32_t lanes);
  void count(Replay extent);

  Launch& launch_;
  Checker& checker_;
  BlockDemand& demand_;
  unsigned index_;
  std::array<Thread*, kLanes> lanes_{};
  WarpLogs logs_{};
  std::uint32_t present_ = 0;
  Counts* counts_ = nullptr;
  Trace* trace_ = nullptr;
  unsigned barriers_counted_ = 0;
};

}  // namespace warpladder_sim
