#pragma once

#include <functional>

#include "counting/replay.hpp"

namespace warpladder_sim {

/// A bulk copy counts as the loads and stores of a whole warp that moves 16 bytes in each lane.
/// Takes the oldest copy off the log, and gives each request with the logs that hold its values.
void unfold_bulk_copy(Log& log, const std::function<void(const Request&, const WarpLogs&)>& count);

}  // namespace warpladder_sim
