// What one request costs. tests/hardware checks these rules against Nsight Compute.
#pragma once

#include "counting/event.hpp"

namespace warpladder_sim {

struct Cost {
  unsigned total = 0;   ///< sectors, wavefronts, or 1 for a branch that splits the warp
  unsigned wasted = 0;  ///< what a better layout would save; for atomics, repeats of an address
};

Cost cost_of(const Request& request);

/// For any request, as if all of its addresses were in one block's shared memory.
Cost wavefronts_in_one_block(const Request& request);

}  // namespace warpladder_sim
