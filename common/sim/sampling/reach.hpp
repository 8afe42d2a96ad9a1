// Which of the program's launches it has reached. Once incomplete values have misled the host, one
// that it has not may be one that it would have.
#pragma once

#include <cuda_runtime.h>

#include <vector>

#include "source/symbols.hpp"

namespace warpladder_sim {

/// True the first time for a line.
bool note_reached(const LaunchRequest& request);
std::vector<Location> unreached_launches();

}  // namespace warpladder_sim
