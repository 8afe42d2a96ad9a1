#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpladder_sim {

/// The last two are for `check`; docs/course/exercises.md describes them.
enum class BlockOrder { kForward, kReverse, kShuffled, kTogether, kCrowded, kOvertaken };

/// See scheduling/rehearsal.hpp. With kLaunches no block runs at all.
enum class Rehearsal { kNone, kLaunches, kBlocks };

/// Each comes from an environment variable: WARPLADDER_SIM_ and the name in the comment.
struct Settings {
  std::string report;       ///< REPORT: the file that each launch is appended to
  bool counting = false;    ///< COUNT: 0 leaves the counts out of the report
  bool demand = false;      ///< DEMAND: 1 adds to the counts what an estimate of time needs
  bool races = true;        ///< RACES: 0 checks only bounds, to measure what the rest costs
  bool hand_overs = false;  ///< HAND_OVERS: 1 follows them in a run that counts nothing else
  Rehearsal rehearsal = Rehearsal::kNone;   ///< REHEARSAL: launches or blocks
  BlockOrder order = BlockOrder::kForward;  ///< ORDER: the name of a BlockOrder
  int multiprocessors = 4;                  ///< SMS: few, so that small inputs make grids loop
  std::uint64_t step_limit = 100'000'000;   ///< STEP_LIMIT: steps with no thread finishing
  bool step_limit_is_set = false;  ///< so it stops even a loop that is on its way to an end
  std::optional<std::uint64_t> trace_block;   ///< TRACE_BLOCK: its index, x fastest
  std::optional<std::uint64_t> replay_block;  ///< REPLAY_BLOCK: the same, for a few launches only
  bool sampling = false;  ///< SAMPLE: 1 lets large launches and repeats be run in part
  std::string progress;   ///< PROGRESS: a file that says how far the running launch is

  [[nodiscard]] std::optional<std::uint64_t> shown_block() const {
    return trace_block ? trace_block : replay_block;
  }
};

const Settings& settings();

}  // namespace warpladder_sim
