#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <vector>

#include "source/site.hpp"
#include "values/lane_value.hpp"

namespace warpladder_sim {

inline constexpr unsigned kLanes = 32;

/// Loads come before stores, because a struct copy does both at one site.
enum class Operation : std::uint8_t {
  kGlobalLoad,
  kSharedLoad,
  kConstantLoad,
  kGlobalStore,
  kSharedStore,
  kAtomic,
  kSharedAtomic,
  kShuffle,
  kVote,
  kWarpBarrier,
  kBarrier,
  kBranch,
  kCombine,  ///< these two are counted for each thread, and never logged
  kReload,
  kArithmetic,  ///< a visit to a line that calculates. Only an estimate counts these three
  kBulkCopy,
  kLoop,
};
inline constexpr std::size_t kOperations = static_cast<std::size_t>(Operation::kLoop) + 1;

inline bool is_on_shared(Operation operation) {
  return operation == Operation::kSharedLoad || operation == Operation::kSharedStore ||
         operation == Operation::kSharedAtomic;
}

/// Shared variables lie at low addresses, so a logged one has room to say whose copy is meant.
inline constexpr unsigned kRankShift = 40;
inline std::uint64_t in_other_block(std::uint64_t address, unsigned rank) {
  return address | std::uint64_t{rank + 1} << kRankShift;
}
/// -1 for the thread's own block.
inline int rank_in(std::uint64_t logged) { return static_cast<int>(logged >> kRankShift) - 1; }
inline std::uint64_t address_in(std::uint64_t logged) {
  return logged % (std::uint64_t{1} << kRankShift);
}

/// One step of one thread. It is two whole words, because a step is logged with just two stores.
class Event {
 public:
  Event() = default;
  Event(Site site, Operation operation, std::uint64_t value, std::uint64_t bytes)
      : site_(site.key()),
        packed_(value << 16 | bytes << 8 | static_cast<std::uint8_t>(operation)) {}

  [[nodiscard]] Site site() const { return Site::from_key(site_); }
  [[nodiscard]] Operation operation() const { return static_cast<Operation>(packed_ & 0xff); }
  [[nodiscard]] unsigned bytes() const { return packed_ >> 8 & 0xff; }
  /// The address, a branch's outcome, or a shuffle's source lane.
  [[nodiscard]] std::uint64_t value() const { return packed_ >> 16; }

  /// Whether only the values differ, so that the two can be lanes of one instruction.
  [[nodiscard]] bool same_step(const Event& other) const {
    return ((site_ ^ other.site_) | ((packed_ ^ other.packed_) & 0xffff)) == 0;
  }

 private:
  std::uint64_t site_ = 0;
  std::uint64_t packed_ = 0;
};

/// A load and then a store for each 16 bytes.
struct BulkCopy {
  std::vector<Event> events;
  std::vector<LaneValue> values;
};

/// A thread's steps that have not been counted yet.
struct Log {
  std::vector<Event> events;
  std::list<LaneValue> values;      ///< in a traced block, one for each access and shuffle
  bool closed = false;              ///< the thread has finished
  std::list<BulkCopy> bulk_copies;  ///< one for each such event

  /// Moves all that was logged after so many events and values into a new bulk copy.
  void fold_into_bulk_copy(std::size_t events_before, std::size_t values_before);
};

/// One instruction of a warp: the same step, taken by the lanes in `active`.
struct Request {
  Event first;
  std::uint32_t active;
  std::array<std::uint64_t, kLanes> values;
  bool in_bulk_copy = false;  ///< the lanes then only stand for its pieces

  [[nodiscard]] bool has(unsigned lane) const { return (active >> lane & 1) != 0; }
};

/// Calls `visit(lane)` for each set bit, lowest first.
template <typename Visit>
void for_each_lane(std::uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(__builtin_ctz(lanes)));
}

}  // namespace warpladder_sim
