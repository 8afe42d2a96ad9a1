// What an estimate of time needs to know about one instruction of the source, beyond its counts.
// Nothing here depends on a card. docs/reference/estimate.md says how it is used.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>

#include "counting/event.hpp"

namespace warpladder_sim {

/// Every one is a sum over blocks, so a sample's can be scaled up.
enum Sum : std::uint8_t {
  kRequests,
  /// Loads of what the warp has just loaded: a compiler drops them, or they poll, and how long a
  /// warp polls here says nothing about a GPU. The sums after kBusiest leave them out.
  kRepeats,
  kBusiest,  ///< the requests of the warp that has most in its block
  kActiveLanes,
  kPasses,  ///< through L1 or shared memory; for constants, the different addresses
  kTurns,   ///< of atomics: in shared memory the passes, with a turn for each lane on a word; in
            ///< global memory the lanes that have to wait for another on their address
  kLines,
  kSectors,
  kNewSectors,  ///< that the block had not used before
  kNewLines,
  kNewRequests,     ///< with a sector that the warp had not used before
  kReuseGaps,       ///< for the other sectors: log2 of the lines that a warp has used in between
  kRandomSectors,   ///< new ones, of requests whose lanes lie far apart in no pattern
  kRandomSpreads,   ///< for those: log2 of the bytes from the lowest lane to the highest
  kPairsInBlock,    ///< of global atomics
  kClashesInBlock,  ///< the pairs that are on one address
  kPairsOfBlocks,
  kClashesOfBlocks,
  kSums,
};

inline constexpr std::array<const char*, kSums> kSumNames{"requests",        "repeats",
                                                          "busiest",         "lanes",
                                                          "passes",          "turns",
                                                          "lines",           "sectors",
                                                          "new_sectors",     "new_lines",
                                                          "new_requests",    "reuse_gaps",
                                                          "random_sectors",  "random_spreads",
                                                          "pairs_in_block",  "clashes_in_block",
                                                          "pairs_of_blocks", "clashes_of_blocks"};

struct Demand {
  std::array<double, kSums> sums{};
  unsigned width = 0;  ///< the bytes that one lane moves
  /// The identity and the size of the array in global memory that it used first.
  std::uintptr_t array = 0;
  std::size_t array_bytes = 0;

  void add_scaled(const Demand& other, double factor) {
    for (std::size_t sum = 0; sum < kSums; ++sum) sums[sum] += other.sums[sum] * factor;
    std::tie(width, array, array_bytes) = std::tie(other.width, other.array, other.array_bytes);
  }
};

/// A site's key, and what is done there.
using Step = std::pair<std::uint64_t, Operation>;
using Demands = std::map<Step, Demand>;

/// How often the blocks that have ended updated each address, by step.
struct AtomicsSoFar {
  std::map<std::uint64_t, double> on_address;
  double all = 0;
};

}  // namespace warpladder_sim
