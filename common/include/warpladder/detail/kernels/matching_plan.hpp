#pragma once

#include <algorithm>
#include <cstddef>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

inline constexpr std::size_t kMostPairs = std::size_t{1} << 31;
inline constexpr std::size_t kMostIds = std::size_t{1} << 32;

/// The sizes that a matching works with. They change its speed, never its result.
struct MatchingPlan {
  /// Ids share 2^slot_bits slots for their bids.
  unsigned slot_bits;
  /// The most pairs that a round looks at.
  std::size_t capacity;
  /// The bidders that a round aims for: more would mostly lose to each other's slots.
  std::size_t target_bidders;
  std::size_t first_step;
  std::size_t taken_words;

  /// The round's two counters, the slots, a bit for each id, and two lists of pairs.
  [[nodiscard]] constexpr std::size_t scratch_words() const {
    return kCounterWords + (std::size_t{1} << slot_bits) + taken_words + 2 * capacity;
  }

  /// How far the prefix grows next. It doubles, unless that would bring too many bidders.
  [[nodiscard]] constexpr std::size_t next_step(std::size_t step, std::size_t bidders) const {
    const std::size_t on_target = step * target_bidders / std::max<std::size_t>(bidders, 1);
    return std::min({std::max(on_target, first_step / 4 + 1), 2 * step, capacity});
  }

  static constexpr std::size_t kCounterWords = 64;
};

constexpr MatchingPlan plan_matching(std::size_t count, std::size_t id_count) {
  using Tuning = tuning::Matching;
  const unsigned slot_bits =
      clamped(bits_for(count / 2), Tuning::kLeastSlotBits, Tuning::kMostSlotBits);
  const std::size_t slots = std::size_t{1} << slot_bits;
  const std::size_t target_bidders = lesser(slots / 4, Tuning::kMostBids);
  // Among an eighth as many random pairs as ids, most share an id with no other.
  const std::size_t first_step = std::clamp<std::size_t>(id_count / 8, 1024, target_bidders);
  return {slot_bits, std::min(count, 2 * slots), target_bidders, first_step,
          divide_up(id_count, 32)};
}

/// True if the pairs that were carried into a round are being decided so slowly that one pass in
/// list order is quicker. A chain of pairs that each wait for the one before does that.
constexpr bool has_stalled(std::size_t carried, std::size_t decided) {
  return decided * tuning::Matching::kMostRoundsAhead < carried;
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
