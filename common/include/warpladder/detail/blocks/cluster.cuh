// Blocks that run at the same time, and can write to each other's shared memory. GPUs have such
// clusters from sm_90 on; code for older ones must be launched with a block to each.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <warpladder/detail/blocks/delivery.cuh>
#include <warpladder/detail/blocks/shuffle.cuh>

namespace warpladder::detail {

/// A value from each warp of a cluster. Every block has a copy in its shared memory.
template <typename Value, unsigned MostWarps>
struct ClusterValues {
  Value of_warps[MostWarps];
  std::uint64_t counter;
};

struct PlaceInGrid {
  unsigned cluster;
  unsigned rank;  ///< of the block in its cluster
};

/// Every thread calls this first. It lets `tell_cluster` know that all the blocks have started.
template <typename Values>
__device__ PlaceInGrid join_cluster([[maybe_unused]] unsigned blocks,
                                    [[maybe_unused]] Values& values) {
#if __CUDA_ARCH__ >= 900
  if (blocks > 1) {
    const unsigned warps = blocks * (blockDim.x / kWarpSize);
    if (threadIdx.x == 0) expect_delivery(&values.counter, warps * sizeof(values.of_warps[0]));
    __syncwarp();
    __cluster_barrier_arrive_relaxed();
  }
  return {__clusterIdx().x, __clusterRelativeBlockRank()};
#else
  return {blockIdx.x, 0};
#endif
}

__device__ inline void wait_for_cluster([[maybe_unused]] unsigned blocks) {
#if __CUDA_ARCH__ >= 900
  if (blocks > 1) {
    __cluster_barrier_arrive();
    __cluster_barrier_wait();
    return;
  }
#endif
  __syncthreads();
}

/// Each warp puts a value that all its lanes have into every block's copy, and waits for all the
/// others. A block may end at any time after this, because none reads another's memory.
template <typename Value>
__device__ void tell_by_barrier(unsigned blocks, Value* slot, const Value& value) {
#if __CUDA_ARCH__ >= 900
  if (blocks > 1 && lane_number() < blocks) {
    slot = static_cast<Value*>(__cluster_map_shared_rank(slot, lane_number()));
  }
#endif
  if (lane_number() < blocks) *slot = value;
  wait_for_cluster(blocks);
}

/// The same by a quicker way, which works once in a launch.
template <typename Value, unsigned MostWarps>
__device__ void tell_cluster([[maybe_unused]] unsigned blocks,
                             ClusterValues<Value, MostWarps>& values, unsigned warp,
                             const Value& value) {
  Value* const slot = &values.of_warps[warp];
#if __CUDA_ARCH__ >= 900
  if (blocks > 1) {
    __cluster_barrier_wait();
    if (lane_number() < blocks) deliver(lane_number(), slot, &values.counter, value);
    await_delivery(&values.counter);
    __syncwarp();
    return;
  }
#endif
  tell_by_barrier(1, slot, value);
}

}  // namespace warpladder::detail
