// A kernel that uses more dynamic shared memory than its launch gave. The launch runs on with as
// much as it turns out to need, so that the finding can say how much that is.
#pragma once

#include "checking/access.hpp"

namespace warpladder_sim {

struct Launch;
struct Thread;

/// For an access that no region holds. Stops the launch, unless dynamic shared memory can grow.
const Region& grow_shared_or_stop(Thread& thread, const Access& access);

/// Stops the launch if the access is past the end of the dynamic shared memory.
void stop_if_shared_is_short(Thread& thread, const Access& access);

/// Call once the launch has ended.
void report_short_shared(Launch& launch);

}  // namespace warpladder_sim
