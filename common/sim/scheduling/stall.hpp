// Decides what becomes of a launch that runs on and on.
#pragma once

#include "scheduling/thread.hpp"

namespace warpladder_sim {

/// After this many steps with no progress, the threads' loops are watched.
std::uint64_t steps_before_watching();

/// For a thread at the end of a loop, once the loops are watched. It may stop the launch.
void check_for_stall(Thread& thread, Site site);

/// For a launch that is still running at the time limit.
void stop_for_time(Launch& launch);

}  // namespace warpladder_sim
