// Programs often include this beside cuda_runtime.h, which holds all that the simulator has.
#pragma once

#include "cuda_runtime.h"
