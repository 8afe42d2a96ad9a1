// One header holds all that the simulator has of NVTX.
#pragma once

#include "nvToolsExt.h"
