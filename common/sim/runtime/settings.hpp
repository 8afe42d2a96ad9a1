#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpladder_sim {

/// The last is for `check`; docs/exercises.md describes it.
enum class BlockOrder { kForward, kReverse, kShuffled, kTogether, kCrowded };

/// Each comes from an environment variable: WARPLADDER_SIM_ and the name in the comment.
struct Settings {
  std::string report;     ///< REPORT: the file that each launch is appended to
  bool counting = false;  ///< COUNT: 0 leaves the counts out of the report
  bool races = true;      ///< RACES: 0 checks only bounds, to measure what the rest costs
  BlockOrder order = BlockOrder::kForward;   ///< ORDER: the name of a BlockOrder
  int multiprocessors = 4;                   ///< SMS: few, so that small inputs make grids loop
  std::uint64_t step_limit = 100'000'000;    ///< STEP_LIMIT: steps with no thread finishing
  std::optional<std::uint64_t> trace_block;  ///< TRACE_BLOCK: its index, x fastest
};

const Settings& settings();

}  // namespace warpladder_sim
