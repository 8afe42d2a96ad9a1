#pragma once

#include <unordered_map>

#include "demand/demand.hpp"

namespace warpladder_sim {

/// Follows the requests of one block: which warp makes them, and which memory it has used before.
class BlockDemand {
 public:
  void add(const Request& request, unsigned warp);
  /// Adds the block to `demands`, and is ready for the next.
  void hand_in(Demands& demands, std::map<Step, AtomicsSoFar>& atomics);

 private:
  static constexpr unsigned kMostWarps = 32;

  struct OfStep {
    Demand demand;
    std::array<std::uint32_t, kMostWarps> by_warp{};
    std::unordered_map<std::uint64_t, std::uint32_t> updates;  ///< by address
  };
  struct Line {
    std::array<std::uint32_t, 4> users{};  ///< for each sector, a bit for each warp
    std::uint8_t written = 0;              ///< a bit for each sector
    std::uint32_t used_at = 0;
  };
  /// The last loads from one memory, since the warp wrote to it or met a barrier.
  struct Loads {
    std::array<std::uint64_t, 32> digests{};
    unsigned count = 0;

    bool repeats(const Request& request);
  };
  struct OfWarp {
    /// Lines used so far. Warps run side by side on a GPU, so their clocks can be compared.
    std::uint32_t clock = 0;
    Loads global, shared;

    bool repeats(const Request& request);
  };
  struct HashStep {
    std::size_t operator()(Step step) const { return step.first * 31 + unsigned(step.second); }
  };

  void add_global(const Request& request, unsigned warp, Demand& demand);

  std::unordered_map<Step, OfStep, HashStep> steps_;
  std::unordered_map<std::uint64_t, Line> lines_;
  std::array<OfWarp, kMostWarps> warps_{};
};

}  // namespace warpladder_sim
