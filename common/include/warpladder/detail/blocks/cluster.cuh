// Blocks that run at the same time, and can write to each other's shared memory. GPUs have such
// clusters from sm_90 on; code for older ones must be launched with a block to each.
#pragma once

#include <cuda_runtime.h>

#include <warpladder/detail/blocks/shuffle.cuh>

namespace warpladder::detail {

/// Every thread calls this first. It lets `tell_cluster` know that all the blocks have started.
__device__ inline void join_cluster([[maybe_unused]] unsigned blocks) {
#if __CUDA_ARCH__ >= 900
  if (blocks > 1) __cluster_barrier_arrive_relaxed();
#endif
}

/// Each warp puts a value that all its lanes have at `slot`, in the shared memory of every block of
/// its cluster, and waits for all the others. A block may end at any time after this, because none
/// reads another's memory.
template <typename Value>
__device__ void tell_cluster([[maybe_unused]] unsigned blocks, Value* slot, const Value& value) {
#if __CUDA_ARCH__ >= 900
  if (blocks > 1) {
    __cluster_barrier_wait();
    if (lane_number() < blocks) {
      *static_cast<Value*>(__cluster_map_shared_rank(slot, lane_number())) = value;
    }
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
    return;
  }
#endif
  if (lane_number() == 0) *slot = value;
  __syncthreads();
}

}  // namespace warpladder::detail
