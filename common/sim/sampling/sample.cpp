#include "sampling/sample.hpp"

#include <algorithm>
#include <cmath>

#include "scheduling/extent.hpp"

namespace warpladder_sim {
namespace {

struct Slice {
  std::uint64_t first;
  std::uint64_t length;
};

std::vector<Slice> slices_of(std::uint64_t side) {
  if (side == 1) return {{0, 1}};
  if (side == 2) return {{0, 1}, {1, 1}};
  return {{0, 1}, {1, side - 2}, {side - 1, 1}};
}

/// Multiples of these, less their whole parts, fill a cube evenly and fall in with no period.
constexpr std::array kStrides{0.6180339887498949, 0.4142135623730951, 0.7320508075688772};

}  // namespace

Sample::Sample(dim3 grid, const std::vector<std::uint64_t>& counted)
    : grid_(grid), counted_before_(counted.size()), taken_(counted.begin(), counted.end()) {
  for (const Slice z : slices_of(grid.z)) {
    for (const Slice y : slices_of(grid.y)) {
      for (const Slice x : slices_of(grid.x)) {
        Part& part = parts_.emplace_back();
        part.first = {x.first, y.first, z.first};
        part.sides = {x.length, y.length, z.length};
        part.blocks = x.length * y.length * z.length;
      }
    }
  }
  for (const std::uint64_t block : counted) --part_of(block).blocks;
}

Sample::Part& Sample::part_of(std::uint64_t block) {
  const uint3 at = unravel(block, grid_);
  return *std::find_if(parts_.begin(), parts_.end(), [&](const Part& part) {
    return at.x - part.first[0] < part.sides[0] && at.y - part.first[1] < part.sides[1] &&
           at.z - part.first[2] < part.sides[2];
  });
}

std::optional<std::uint64_t> Sample::pick_in(Part& part) {
  const std::uint64_t most_tries = 8 * part.sides[0] * part.sides[1] * part.sides[2];
  while (part.picked < part.blocks && part.tries < most_tries) {
    std::array<std::uint64_t, 3> at = part.first;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
      const double share = std::fmod(static_cast<double>(part.tries) * kStrides[axis], 1);
      at[axis] += static_cast<std::uint64_t>(share * static_cast<double>(part.sides[axis]));
    }
    ++part.tries;
    const std::uint64_t block = (at[2] * grid_.y + at[1]) * grid_.x + at[0];
    if (!taken_.insert(block).second) continue;
    ++part.picked;
    return block;
  }
  part.picked = part.blocks;
  return std::nullopt;
}

std::vector<std::uint64_t> Sample::required_blocks(std::optional<std::uint64_t> wanted) {
  std::vector<std::uint64_t> blocks;
  const std::uint64_t last = volume(grid_) - 1;
  for (const std::uint64_t block : {last, std::uint64_t{0}, wanted.value_or(0)}) {
    if (block > last || !taken_.insert(block).second) continue;
    ++part_of(block).picked;
    blocks.push_back(block);
  }
  for (Part& part : parts_) {
    if (part.picked > 0) continue;
    if (const auto block = pick_in(part)) blocks.push_back(*block);
  }
  return blocks;
}

/// By the root of their sizes, so that the edges have more than their share.
std::optional<std::uint64_t> Sample::pick() {
  const auto claim = [](const Part& part) {
    if (part.picked == part.blocks) return 0.0;
    return std::sqrt(static_cast<double>(part.blocks)) / static_cast<double>(part.picked + 1);
  };
  for (;;) {
    Part& part = *std::max_element(
        parts_.begin(), parts_.end(),
        [&](const Part& left, const Part& right) { return claim(left) < claim(right); });
    if (claim(part) == 0) return std::nullopt;
    if (const auto block = pick_in(part)) return block;
  }
}

Counts& Sample::count(std::uint64_t block) {
  Part& part = part_of(block);
  ++part.counted;
  return part.counts;
}

void Sample::scale_up(Counts& counts) const {
  // A part of which nothing was counted is taken to be like the first blocks.
  double unseen = 0;
  for (const Part& part : parts_)
    unseen += part.counted == 0 ? static_cast<double>(part.blocks) : 0;
  counts.add_scaled(counts, unseen / static_cast<double>(counted_before_));
  for (const Part& part : parts_) {
    if (part.counted == 0) continue;
    counts.add_scaled(part.counts,
                      static_cast<double>(part.blocks) / static_cast<double>(part.counted));
  }
}

void Sample::add_unscaled(Counts& counts) const {
  for (const Part& part : parts_) counts.add_scaled(part.counts, 1);
}

}  // namespace warpladder_sim
