#pragma once

#include "checking/access.hpp"

namespace warpladder_sim {

struct Thread;

/// Stops the launch unless one region holds the access, at a multiple of `alignment`.
const Region& region_of(Thread& thread, const Access& access, std::size_t alignment);

/// Checks an access, and logs it as pieces of `width` bytes.
void observe(Thread& thread, const Access& access, std::size_t width);

}  // namespace warpladder_sim
