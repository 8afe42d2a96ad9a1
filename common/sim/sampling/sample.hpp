// A stratified sample of a grid. Along each axis a block is first, last or between, which parts the
// grid into its corners, edges, faces and inside. Each part is scaled up by itself.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_set>
#include <vector>

#include "counting/counts.hpp"

namespace warpladder_sim {

class Sample {
 public:
  /// Of the blocks that are not among those `counted` already.
  Sample(dim3 grid, const std::vector<std::uint64_t>& counted);

  /// The last block, the `wanted` one, and one of every other part.
  std::vector<std::uint64_t> required_blocks(std::optional<std::uint64_t> wanted);
  /// One more, so that those picked so far are spread evenly. Nothing once no more are found.
  std::optional<std::uint64_t> pick();

  /// Where a picked block's counts go. Call it once for each that is counted.
  Counts& count(std::uint64_t block);
  /// `counts` are of the `counted` blocks, and become those of the whole grid.
  void scale_up(Counts& counts) const;
  /// For a launch that was stopped, whose counts are those so far.
  void add_unscaled(Counts& counts) const;

 private:
  struct Part {
    std::array<std::uint64_t, 3> first{};
    std::array<std::uint64_t, 3> sides{};
    std::uint64_t blocks = 0;  ///< that were not counted before the sample
    std::uint64_t tries = 0;
    std::uint64_t picked = 0;
    std::uint64_t counted = 0;
    Counts counts;
  };

  Part& part_of(std::uint64_t block);
  std::optional<std::uint64_t> pick_in(Part& part);

  dim3 grid_;
  std::uint64_t counted_before_;
  std::unordered_set<std::uint64_t> taken_;
  std::deque<Part> parts_;
};

}  // namespace warpladder_sim
