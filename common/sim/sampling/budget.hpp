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

/// A launch of up to this many steps is not sampled, unless the program has had dozens of them.
inline constexpr std::uint64_t kSmallLaunch = 1'000'000;
/// Races are no longer checked in a launch that has touched this many words: each keeps a History.
inline constexpr std::uint64_t kMostCheckedWords = 16'000'000;

/// What it takes to set a launch up and report it.
inline constexpr Effort kOverhead{0, 2000};

/// Each launch may have a share of what the earlier ones have left.
class Budget {
 public:
  [[nodiscard]] std::uint64_t for_a_whole_launch() const {
    if (observed_ > kObserved + 30 * kSmallLaunch) return kSmallLaunch / 20;
    return std::max(kSmallLaunch, left_of(kObserved, observed_) / 3);
  }
  [[nodiscard]] std::uint64_t for_a_sample() const { return for_a_whole_launch() / 6; }
  /// For all the repeats of one launch.
  [[nodiscard]] std::uint64_t for_repeats() const { return for_a_whole_launch() / 3; }
  [[nodiscard]] std::uint64_t for_values() const { return left_of(kQuick, quick_) / 5 * 3; }

  void spend(Effort observed, Effort quick) {
    observed_ += observed.observed();
    quick_ += quick.quick();
  }

 private:
  /// A first launch gets a third: enough to count the addition of two million elements exactly.
  static constexpr std::uint64_t kObserved = 54'000'000;
  /// Enough for a first launch to add about 60 million elements, and so leave no value missing.
  static constexpr std::uint64_t kQuick = 2'000'000'000;

  static std::uint64_t left_of(std::uint64_t all, std::uint64_t spent) {
    return all - std::min(all, spent);
  }

  std::uint64_t observed_ = 0;
  std::uint64_t quick_ = 0;
};

inline Budget budget;

}  // namespace warpladder_sim
