// The values of one instruction of a warp.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "counting/replay.hpp"

namespace warpladder_sim {

struct StepValues {
  /// Of one lane's value. Empty for a step that has none, such as a barrier.
  std::string layout;
  /// Each active lane's in turn.
  std::vector<unsigned char> bytes;
  std::vector<unsigned char> before;  ///< an atomic
  std::uint32_t moment = 0;
  std::uint32_t followed_lanes = 0;

  [[nodiscard]] bool are_zero() const {
    return std::all_of(bytes.begin(), bytes.end(), [](unsigned char byte) { return byte == 0; });
  }
};

StepValues take_values(const Request& request, const WarpLogs& logs);

}  // namespace warpladder_sim
