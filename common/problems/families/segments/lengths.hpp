// The mixes of lengths. A workload's special input names one.
//
//   (none)         as mean_64
//   mean_N         evenly spread from 0 to 2N
//   few_long       the same, with a mean of a 64th of the input
//   power_law      one in N has N elements or more, up to a ninth of the input
//   lopsided       one has all but a 16th of the input, between short ones
//   crowd          two halves, with 9,000 empty ones between them
//   tile_edges     from 2 under to 2 over each size that a tile is likely to have
//   whole          one segment
//   lengths_A_B_C  those lengths, again and again
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace ladder {

inline constexpr std::size_t kUsualMeanLength = 64;

/// Where each segment starts, and then `count`. The segment that reaches the end is cut short.
std::vector<int> offsets_for(const std::string& mix, std::size_t count);

}  // namespace ladder
