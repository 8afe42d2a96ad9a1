// Follows what the blocks of one launch tell each other through global memory.
//
// It goes by who has heard from whom, and not by values: a block that only waits for a flag is as
// much a link of a chain as one that adds what it has read. docs/reference/work-and-depth.md says
// what is counted.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "checking/access.hpp"
#include "checking/word_table.hpp"

namespace warpladder_sim {

struct Thread;

/// What a thread has heard, itself or through the threads that it has met.
struct Heard {
  std::uint32_t depth = 0;  ///< hand-overs in the longest chain that ends here
  /// The number of its block's next signal, if that signal will follow a hand-over.
  std::uint32_t before_signal = 0;

  void add(Heard other) {
    depth = std::max(depth, other.depth);
    before_signal = std::max(before_signal, other.before_signal);
  }
};

struct ThreadHandOvers {
  Heard heard;
  /// A block may take tile after tile. A hand-over is for a new one if the block has both loaded
  /// input and sent a signal since the last.
  std::uint32_t tiles = 0;
  std::uint32_t signals_at_last_link = 0;
  bool has_new_input = false;
  bool has_linked = false;  ///< since the last barrier
  /// The words that it has polled at each site since its last ordinary access to global memory.
  std::set<std::pair<std::uintptr_t, std::uint64_t>> polled;
};

struct BlockHandOvers {
  std::uint32_t tiles = 0;    ///< the most of any of its threads
  std::uint32_t signals = 0;  ///< its atomic and volatile writes to global memory
  std::uint64_t loads_before_signal = 0;
  bool has_loaded = false;  ///< input, since the last barrier
  Heard in_shared;          ///< by those who have set a flag in shared memory
  std::set<std::pair<std::uintptr_t, std::uint32_t>> read;  ///< which word, for which tile
};

class HandOvers {
 public:
  struct Figure {
    std::uint64_t value = 0;
    Site site = {};  ///< of the access that last raised it

    void raise_to(std::uint64_t least, Site where) {
      if (least > value) *this = {least, where};
    }
  };

  /// Call before each access, but for an atomic update.
  void access(Thread& thread, const Access& access, const Region& region);
  /// Whether an update is a write or only a look is known afterwards, so call `settle` then.
  void begin_update(Thread& thread, const Access& access, const Region& region, Atomic what);
  void settle() {
    if (update_) finish_update();
  }
  /// Whether updates have been made there, and none has changed anything.
  [[nodiscard]] bool only_loads_at(Site site) const {
    const auto known = has_changed_.find(site.key());
    return known != has_changed_.end() && !known->second;
  }
  /// For the thread that stands for its block at the grid's barrier.
  void arrive_at_grid(const Thread& thread);
  void pass_grid(Thread& thread);

  Figure count;
  Figure depth;
  Figure most_readers;
  Figure waits;
  Figure loads_in_chain;

 private:
  struct Word {
    std::uint32_t block = 0;  ///< that wrote it last, from 1; or 0
    std::uint32_t depth = 0;
    std::uint32_t readers = 0;
  };

  struct Update {
    Thread* thread;
    Access access;
    Atomic what;
    std::uint64_t before;
  };

  Word* find(std::uintptr_t address, std::size_t bytes);
  bool read(Thread& thread, const Access& access);
  void write(Thread& thread, const Access& access, bool is_signal);
  void note_poll(Thread& thread, const Access& access);
  void note_input(Thread& thread);
  void link(Thread& thread, std::uint32_t depth_of_sender, Site site);
  void finish_update();

  WordTable<Word> words_;
  std::unordered_map<std::uintptr_t, Word> narrow_flags_;  ///< of different tiles, in one word
  std::unordered_map<std::uint64_t, bool> has_changed_;    ///< anything, for each site of an update
  std::optional<Update> update_;
  std::uint32_t depth_at_grid_ = 0;
};

}  // namespace warpladder_sim
