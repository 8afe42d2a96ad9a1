// Barriers in memory, which count arrivals and the bytes of asynchronous copies.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "flow/hand_overs.hpp"
#include "ordering/knowledge.hpp"

namespace warpladder_sim {

struct Thread;

struct Mbarrier {
  std::int64_t expected = 0;  ///< arrivals in each phase
  std::int64_t missing = 0;   ///< arrivals in this one
  std::int64_t bytes = 0;     ///< announced, less those that have landed
  std::uint32_t phase = 0;
  std::uint32_t awaited = 0;  ///< the phases that some thread has seen complete
  Moment initialised = {};
  Site initialised_at = {};
  /// After so many barriers of the cluster, every thread knows of it.
  std::uint32_t published = UINT32_MAX;
  Knowledge gathered = {};
  Knowledge released = {};  ///< by the phases that have completed
  Heard heard = {};
  std::vector<Thread*> waiting = {};

  /// Call after each change.
  void complete_if_due();
  void wake_all();
};

/// Those of one block.
class Mbarriers {
 public:
  void clear();
  Mbarrier& make(std::uintptr_t address) { return all_[address]; }
  /// Null if it has not been initialised.
  Mbarrier* find(std::uintptr_t address);
  void publish(const Thread& thread);

  /// A copy's data moves at once, but its barrier hears of that only in the block's next turn. So
  /// a thread that does not wait finds the phase still open, as it would on a GPU.
  void send(Mbarrier& barrier, std::size_t bytes, Knowledge copy);
  void begin_turn();

  /// For a cluster in which no thread can run. Ends the waits, which then return false, or stops
  /// the launch if that has not helped. False if no thread waits.
  bool time_out();

 private:
  struct Landing {
    Mbarrier* barrier;
    std::size_t bytes;
    Knowledge copy;
  };

  std::map<std::uintptr_t, Mbarrier> all_;
  std::vector<Landing> in_flight_;
  unsigned turns_ = 0;
  unsigned time_outs_ = 0;
  std::uint64_t progress_ = 0;  ///< at the last of those
};

}  // namespace warpladder_sim
