// Thread indices, barriers and warp operations. They are defined in the simulator, out of line,
// so that their return address is the caller's source line.
#pragma once

#include "vector_types.h"

extern const uint3 threadIdx asm("warpladder_sim_thread_index");
extern const uint3 blockIdx asm("warpladder_sim_block_index");
extern const dim3 blockDim asm("warpladder_sim_block_size");
extern const dim3 gridDim asm("warpladder_sim_grid_size");
inline constexpr int warpSize = 32;

void __syncthreads();
int __syncthreads_count(int predicate);
int __syncthreads_and(int predicate);
int __syncthreads_or(int predicate);
void __syncwarp(unsigned mask = 0xffffffffU);

void __threadfence();
void __threadfence_block();
void __threadfence_system();
void __nanosleep(unsigned nanoseconds);
[[noreturn]] void __trap();

namespace warpladder_sim {
void sync_grid();
/// The translator adds a call after each `extern __shared__` array, so that a finding can name it.
void name_dynamic_shared(const char* name);
/// Stops the launch, for a construct that compiles here but cannot run.
void unsupported(const char* construct);
}  // namespace warpladder_sim

unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int predicate);
int __any_sync(unsigned mask, int predicate);
int __all_sync(unsigned mask, int predicate);
unsigned __reduce_and_sync(unsigned mask, unsigned value);
unsigned __reduce_or_sync(unsigned mask, unsigned value);
unsigned __reduce_xor_sync(unsigned mask, unsigned value);

#define WARPLADDER_SIM_REDUX_TYPES(apply) apply(int) apply(unsigned)
#define WARPLADDER_SIM_DECLARE(T)              \
  T __reduce_add_sync(unsigned mask, T value); \
  T __reduce_min_sync(unsigned mask, T value); \
  T __reduce_max_sync(unsigned mask, T value);
WARPLADDER_SIM_REDUX_TYPES(WARPLADDER_SIM_DECLARE)
#undef WARPLADDER_SIM_DECLARE

#define WARPLADDER_SIM_SHUFFLE_TYPES(apply)                                    \
  apply(int) apply(unsigned) apply(long) apply(unsigned long) apply(long long) \
      apply(unsigned long long) apply(float) apply(double)
#define WARPLADDER_SIM_DECLARE(T)                                                   \
  T __shfl_sync(unsigned mask, T value, int source, int width = warpSize);          \
  T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize);   \
  T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize); \
  T __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = warpSize);   \
  unsigned __match_any_sync(unsigned mask, T value);
WARPLADDER_SIM_SHUFFLE_TYPES(WARPLADDER_SIM_DECLARE)
#undef WARPLADDER_SIM_DECLARE
