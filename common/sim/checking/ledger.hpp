// What the checkers of a launch's blocks have in common.
#pragma once

#include <unordered_map>
#include <vector>

#include "checking/history.hpp"
#include "checking/unwritten.hpp"
#include "checking/word_table.hpp"
#include "scheduling/extent.hpp"

namespace warpladder_sim {

struct BlockRecord {
  uint3 index;
  bool finished = false;
  bool used_flags = false;     ///< made a strong access to global memory, other than to data
  bool many_released = false;  ///< more than one thread has
  std::uint32_t released = 0;  ///< when it last made a fence or release for the whole device
  std::uint32_t releaser = 0;  ///< in which thread
  std::uint32_t barrier_before_release = 0;
  std::uint32_t block_fence = 0;  ///< when it last made a fence for itself alone
  std::uint32_t served = 0;       ///< for an agent: the block whose copies it makes
};

/// What the latest strong write to a location carries, with the atomic updates since.
struct Flag {
  Knowledge carried;
  Moment writer;
};

struct Ledger {
  dim3 block_size;
  Findings& findings;
  bool in_clusters;  ///< so other blocks can reach a block's shared memory
  std::vector<BlockRecord> blocks = {};
  WordTable<History> words = {};
  std::unordered_map<std::uintptr_t, Flag> flags = {};
  UnwrittenReads unwritten = {};
  bool reached_new_word = false;  ///< since this was last cleared
  /// A block that is not checked has made a fence, so it may order others in ways not on record.
  bool has_gaps = false;
  bool has_shared_shadows = false;  ///< some block has kept an unset value in shared memory
  const char* dynamic_shared_name = nullptr;

  [[nodiscard]] ThreadName name(Moment moment) const {
    return {blocks[moment.block].index, unravel(moment.thread, block_size)};
  }

  /// When its thread made the access, or started the copy that makes it.
  [[nodiscard]] Moment start_of(const Touch& touch) const {
    Moment moment = touch.moment();
    if (touch.is_copy) moment.block = blocks[touch.block].served;
    return moment;
  }

  /// True if nothing that is still to happen in this launch can be ordered after the touch.
  [[nodiscard]] bool out_of_reach(const Touch& touch) const {
    const BlockRecord& block = blocks[touch.block];
    return block.finished && block.released <= touch.time;
  }
};

}  // namespace warpladder_sim
