// What the blocks of a launch tell each other through global memory, as in a look-back.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "source/site.hpp"
#include "values/lane_value.hpp"

namespace warpladder_sim {

using BlockKey = std::tuple<unsigned, unsigned, unsigned>;
/// A block, between two of its barriers.
using Stretch = std::pair<BlockKey, unsigned>;

struct Sender {
  uint3 block;
  unsigned rank;
  /// That it has passed. A block that takes one tile after another has a barrier between them.
  unsigned barriers;

  [[nodiscard]] BlockKey which_block() const { return {block.x, block.y, block.z}; }
  [[nodiscard]] Stretch stretch() const { return {which_block(), barriers}; }
};

/// A store, or a load of what another block may have stored.
struct BlockMessage {
  Sender sender;
  Site site;
  std::uintptr_t address;
  std::size_t width;
  PieceBytes bytes;
  Letters letters;
  bool is_store;
  bool is_signal;  ///< volatile or atomic
  std::uint32_t moment = 0;
};

class Messages {
 public:
  /// For every access to global memory, in the order in which they happen.
  void add(BlockMessage message);
  [[nodiscard]] std::uint32_t moment() const { return static_cast<std::uint32_t>(log_.size()); }

  /// Those that are worth drawing; none unless a block watches for another's store. Where each
  /// thread has a chain of its own, as for the columns of a matrix, they are those of one chain.
  [[nodiscard]] std::vector<BlockMessage> exchanged(bool launch_was_stopped) const;

 private:
  struct Sight {
    PieceBytes bytes;
    unsigned rank;
    unsigned looks;
  };

  std::vector<BlockMessage> log_;
  std::size_t plain_stores_ = 0;
  std::unordered_map<std::uintptr_t, Sender> last_writer_;
  std::map<std::pair<std::uintptr_t, Stretch>, Sight> last_seen_;
  std::set<std::uintptr_t> spun_on_;
};

}  // namespace warpladder_sim
