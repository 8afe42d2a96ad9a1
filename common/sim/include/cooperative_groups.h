// Groups of threads, in terms of the barriers and warp operations.
#pragma once

#include "warpladder_sim/groups/blocks.h"
#include "warpladder_sim/groups/lanes.h"
