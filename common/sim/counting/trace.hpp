// The steps of single blocks, for `explain --trace` and for the replay.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checking/findings.hpp"
#include "counting/cost.hpp"
#include "counting/replay.hpp"
#include "values/step_values.hpp"

namespace warpladder_sim {

struct TracedRequest {
  unsigned warp;
  unsigned phase;  ///< the barriers that this warp has passed
  Request request;
  Cost cost;
  StepValues values;
};

struct Trace {
  uint3 block{};
  bool asked_for = false;  ///< by its number
  bool is_last = false;
  unsigned warps = 0;
  std::vector<TracedRequest> steps = {};
  std::array<unsigned, kLanes> of_warp = {};
  bool truncated = false;
  bool stores_followed = false;

  /// Takes the step's values off the `logs`.
  void add(const Request& request, const WarpLogs& logs, unsigned warp, unsigned phase);
  /// How many different instructions the block runs, apart from branches.
  [[nodiscard]] std::size_t variety() const;
};

/// Decides which blocks of a launch are traced, and keeps those that are worth reporting.
class Traces {
 public:
  /// Nothing if the block need not be traced.
  [[nodiscard]] static std::optional<Trace> begin(uint3 block, dim3 grid, unsigned warps);
  /// Call when the block has ended, or its launch has.
  void offer(Trace trace, const std::string& kernel, const Findings& findings);

  [[nodiscard]] std::vector<const Trace*> kept() const;

 private:
  std::vector<Trace> kept_;
  /// Of the blocks that are not kept for another reason.
  std::optional<Trace> most_varied_;
  std::size_t variety_ = 0;  ///< the most in any block so far
  bool has_followed_store_ = false;
  std::optional<unsigned> earlier_launches_;  ///< of the same kernel
};

}  // namespace warpladder_sim
