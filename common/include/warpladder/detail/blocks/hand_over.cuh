// How blocks combine their results within one launch. No block ever waits for another.
#pragma once

#include <cuda_runtime.h>

#include <warpladder/warp_reduce.cuh>

namespace warpladder::detail {

/// An atomic `count++` with acquire and release order, across the device. It is PTX because nvcc
/// takes longer over <cuda/atomic> than over all the rest of sum.cuh.
__device__ inline unsigned increment_acquire_release(unsigned& count) {
  unsigned before = 0;
  asm volatile("atom.add.acq_rel.gpu.u32 %0, [%1], 1;" : "=r"(before) : "l"(&count) : "memory");
  return before;
}

/// Counts the caller in. True for the last of `members`, which also sets the count back to zero.
__device__ inline bool arrives_last(unsigned& arrivals, unsigned members) {
  // Release publishes what the caller wrote; acquire shows the last one what all the others wrote.
  const bool last = increment_acquire_release(arrivals) == members - 1;
  if (last) arrivals = 0;
  return last;
}

/// The same for the block's first warp, and what any of its lanes wrote.
__device__ inline bool warp_arrives_last(unsigned& arrivals, unsigned members) {
  __syncwarp();  // lane 0 publishes what the others wrote
  const bool last = threadIdx.x == 0 && arrives_last(arrivals, members);
  __syncwarp();  // and passes on what it acquired
  return __any_sync(kAllLanes, last) != 0;
}

/// The same for a whole block.
__device__ inline bool block_arrives_last(unsigned& arrivals, unsigned members) {
  __syncthreads();
  return __syncthreads_or(threadIdx.x == 0 && arrives_last(arrivals, members)) != 0;
}

/// The first warps of `members` blocks each hand in a value, and the last combines them all.
template <typename Value>
struct HandOver {
  Value* partials;
  unsigned* arrivals;  ///< zero before and after
  unsigned members;

  /// Hands in lane 0's value. True, in every lane, for the warp that arrives last.
  __device__ bool arrive(unsigned member, const Value& value) const {
    if (threadIdx.x == 0) partials[member] = value;
    return warp_arrives_last(*arrivals, members);
  }

  /// Gives lane 0 the result, with `Batch` loads in flight per lane. The order is the same
  /// whichever warp came last.
  template <unsigned Batch, typename Reduce>
  __device__ Value combine(const Value& identity, Reduce reduce) const {
    Value value = identity;
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < members; first += Batch * kWarpSize) {
#pragma unroll
      for (unsigned load = 0; load < Batch; ++load) {
        Value partial = identity;
        if (first + load * kWarpSize < members) partial = partials[first + load * kWarpSize];
        value = reduce(value, partial);
      }
    }
    return warp_reduce(value, reduce);
  }
};

}  // namespace warpladder::detail
