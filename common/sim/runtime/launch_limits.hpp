#pragma once

#include "scheduling/launch.hpp"

namespace warpladder_sim {

/// Stops the launch if a GPU would refuse it, and otherwise sets the limits that it runs under.
void apply_limits(Launch& launch, const Location& location);

}  // namespace warpladder_sim
