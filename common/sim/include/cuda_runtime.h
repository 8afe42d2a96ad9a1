// Stands in for the CUDA toolkit's header. docs/simulator.md lists the subset.
#pragma once

// nvcc makes these visible in every .cu file, and programs rely on it.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CUDART_VERSION 12000

#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

// In a .cu file the translator replaces `__device__`; it has to see the declaration around it.
#ifdef __CUDACC__
#define __global__ __attribute__((annotate("warpladder_sim_kernel")))
#else
#define __global__
#define __device__
#endif

#include "warpladder_sim/atomics.h"
#include "warpladder_sim/builtins.h"
#include "warpladder_sim/cluster.h"
#include "warpladder_sim/intrinsics.h"
#include "warpladder_sim/launch.h"
#include "warpladder_sim/maths.h"
#include "warpladder_sim/runtime_api.h"
#include "warpladder_sim/texture.h"
#include "warpladder_sim/vector_types.h"
