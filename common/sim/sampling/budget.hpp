// How much of a program is run when it may be sampled. It is measured in steps and never in time,
// so that every machine gives the same answer.
#pragma once

#include <algorithm>
#include <cstdint>

namespace warpladder_sim {

struct Effort {
  std::uint64_t steps = 0;
  std::uint64_t turns = 0;  ///< of one thread, up to a barrier, a warp call or its end

  /// What it costs in blocks that are counted and checked.
  [[nodiscard]] std::uint64_t observed() const { return steps + 3 * turns; }
  /// And in those that run the quick copy of their kernel, where a step takes far less time.
  [[nodiscard]] std::uint64_t quick() const { return steps + 14 * turns; }
};

/// No launch of up to this many steps is sampled.
inline constexpr std::uint64_t kSmallLaunch = 1'000'000;
/// Races are no longer checked in a launch that has touched this many words: each takes 32 bytes.
inline constexpr std::uint64_t kMostCheckedWords = 16'000'000;

/// Each launch may have a share of what the earlier ones have left.
class Budget {
 public:
  [[nodiscard]] std::uint64_t for_a_whole_launch() const {
    return std::max(kSmallLaunch, observed_left_ / 3);
  }
  [[nodiscard]] std::uint64_t for_a_sample() const { return for_a_whole_launch() / 6; }
  /// For all the repeats of one launch.
  [[nodiscard]] std::uint64_t for_repeats() const { return for_a_whole_launch() / 3; }
  [[nodiscard]] std::uint64_t for_values() const { return quick_left_ / 5 * 3; }

  void spend(Effort observed, Effort quick) {
    observed_left_ -= std::min(observed_left_, observed.observed());
    quick_left_ -= std::min(quick_left_, quick.quick());
  }

 private:
  std::uint64_t observed_left_ = 54'000'000;
  std::uint64_t quick_left_ = 2'000'000'000;
};

inline Budget budget;

}  // namespace warpladder_sim
