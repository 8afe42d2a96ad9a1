// Finds races, and reads of bytes never written, in the accesses of one block.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "checking/race_report.hpp"
#include "ordering/clocks.hpp"
#include "shadow/memory.hpp"

namespace warpladder_sim {

/// Two accesses race if they touch one byte, at least one writes, they are not both strong, and
/// neither happens before the other. That does not depend on which the simulator ran first.
class Checker {
 public:
  explicit Checker(Ledger& ledger) : ledger_(ledger), clocks_(volume(ledger.block_size)) {}

  void start_block(uint3 index);
  void end_block();
  /// Call once all the blocks of its cluster have ended.
  void end_cluster() { unwritten_shared_.report(ledger_.findings); }

  /// Call before the access happens.
  void check(unsigned thread, const Access& access, const Region& region) {
    check(thread, access, {region, *this, region.data()});
  }
  /// The same, in the shared memory of `owner`'s block. The access has the variable's own address.
  void check_visit(unsigned thread, const Access& access, const Region& window, Checker& owner) {
    check(thread, access, {*window.home, owner, window.data()});
  }
  /// Call once checked writes have happened: two writes of the same value are no race.
  void settle_writes() {
    if (!overwrites_.empty()) compare_overwrites();
  }

  SharedShadows& shadows() { return shadows_; }

  void fence(unsigned thread, Ordering ordering);
  void sync_warp(unsigned warp, std::uint32_t lanes) { clocks_.sync_warp(warp, lanes); }
  void sync_block();
  /// The two halves of the cluster's barrier.
  Knowledge release(unsigned thread);
  void acquire(unsigned thread, const Knowledge& released, bool at_once = true) {
    clocks_.receive(thread, {released, {}}, at_once);
  }
  /// A release that only this block can acquire.
  Knowledge past_of(unsigned thread) { return clocks_.send(thread, true).in_block; }

  /// Asynchronous copies are made by agents, which clocks take for further blocks. A copy keeps
  /// the thread and the time of its start, so one wait covers an agent's copies up to some time.
  std::uint32_t agent(std::uintptr_t key);
  std::uint32_t tick() { return clocks_.tick(); }
  [[nodiscard]] Moment now(unsigned thread) const { return clocks_.now(thread); }
  [[nodiscard]] bool ordered(Moment earlier, unsigned thread) const {
    return clocks_.ordered(earlier, thread);
  }

 private:
  struct Target {
    const Region& region;
    Checker& owner;     ///< of shared memory
    const char* bytes;  ///< where the region's contents are just now
  };

  struct SharedWord {
    History history;  ///< since the last barrier that orders all who can reach it
    std::uint32_t barrier = 0;
    std::uint8_t written = 0;  ///< since the block started
  };

  struct Overwrite {
    Race race;
    History* history;
    const char* word;
    std::array<char, kWordBytes> before;
  };

  BlockRecord& record() { return ledger_.blocks[clocks_.now(0).block]; }
  SharedWord& shared_word(std::uintptr_t address);
  void check(unsigned thread, const Access& access, const Target& target);
  void check_word(unsigned thread, const Access& access, const Target& target,
                  std::uintptr_t address, std::uint8_t bytes);
  void find_race(const Access& access, const Touch& touch, History& history, const Target& target,
                 std::uintptr_t address);
  [[nodiscard]] bool has_observed(const History& history, const Touch& touch) const;
  void compare_overwrites();
  [[nodiscard]] std::uintptr_t flag_between_blocks(const Access& access,
                                                   const Target& target) const;
  void receive(unsigned thread, const Access& access, const Target& target);
  void send(unsigned thread, const Access& access, const Target& target);
  void note_release(unsigned thread, Scope scope);

  Ledger& ledger_;
  Clocks clocks_;
  std::uint32_t started_ = 0;
  std::uint32_t barrier_ = 0;
  WordTable<SharedWord> shared_;
  UnwrittenReads unwritten_shared_;
  SharedShadows shadows_;
  std::unordered_map<std::uintptr_t, Knowledge> flags_;    ///< as this block's threads see them
  std::vector<std::pair<History*, std::uint32_t>> grown_;  ///< in global memory, and when
  std::vector<Overwrite> overwrites_;
  std::unordered_map<std::uintptr_t, std::uint32_t> agents_;
};

}  // namespace warpladder_sim
