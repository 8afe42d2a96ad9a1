// Stands in for the CUDA toolkit's header. docs/reference/simulator.md lists the subset.
#pragma once

// nvcc makes these visible in every .cu file, and programs rely on it.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <limits>
#include <new>
#include <utility>

// The toolkit's include guards. Helpers such as NVIDIA's helper_cuda.h offer nothing without them.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__

#define CUDART_VERSION 12000
#define CUDARTAPI
#define CUDART_CB

#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __maxnreg__(registers)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

// In a .cu file the translator replaces `__device__`; it has to see the declaration around it.
#ifdef __CUDACC__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __global__ __attribute__((annotate("warpladder_sim_kernel")))
#else
#define __global__
#define __device__
#define __constant__
#define __shared__
#endif

#include "warpladder_sim/atomics.h"
#include "warpladder_sim/builtins.h"
#include "warpladder_sim/cluster.h"
#include "warpladder_sim/inline_ptx.h"
#include "warpladder_sim/intrinsics.h"
#include "warpladder_sim/kernel_api.h"
#include "warpladder_sim/launch.h"
#include "warpladder_sim/launch_calls.h"
#include "warpladder_sim/maths.h"
#include "warpladder_sim/runtime_api.h"
#include "warpladder_sim/runtime_hints.h"
#include "warpladder_sim/texture.h"
#include "warpladder_sim/vector_types.h"
