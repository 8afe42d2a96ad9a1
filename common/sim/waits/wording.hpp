// Puts a missing wait into words, with the cure that fits it.
#pragma once

#include "checking/findings.hpp"
#include "waits/work.hpp"

namespace warpladder_sim {

/// Of later work, in a stream of that kind.
Finding missing_wait(const Clash& clash, const Origin& later, Stream::Kind stream);
/// Of the host code that is running now. `action` is such as "the host reads".
Finding missing_wait_on_host(const Clash& clash, const char* action);

}  // namespace warpladder_sim
