// Blocks that run at the same time, and can write to each other's shared memory. GPUs have such
// clusters from sm_90 on; code for older ones must be launched with a block to each.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <warpladder/detail/blocks/shuffle.cuh>
#include <warpladder/detail/blocks/storage.cuh>
#include <warpladder/detail/tile/bulk_copy.cuh>

namespace warpladder::detail {

#if __CUDA_ARCH__ >= 900
__device__ inline unsigned address_in_block(const void* variable, unsigned rank) {
  unsigned address = 0;
  asm("mapa.shared::cluster.u32 %0, %1, %2;"
      : "=r"(address)
      : "r"(shared_address(variable)), "r"(rank));
  return address;
}

/// One thread calls this. A barrier of the cluster must lie between it and any `deliver`.
__device__ inline void expect_delivery(std::uint64_t* counter, unsigned bytes) {
  asm volatile(
      "mbarrier.init.shared::cta.b64 [%0], 1;"
      "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
      "fence.mbarrier_init.release.cluster;" ::"r"(shared_address(counter)),
      "r"(bytes)
      : "memory");
}

/// A store to another block's shared memory, which that block counts as it arrives. A cluster's
/// barrier would first wait for all of the sender's other stores to reach the whole GPU.
/// `slot` and `counter` name variables of this block, and stand for those of block `rank`.
template <typename Value>
__device__ void deliver(unsigned rank, Value* slot, std::uint64_t* counter, const Value& value) {
  constexpr bool kWide = alignof(Value) % 16 == 0;
  const auto words = from_bits<Array<unsigned, sizeof(Value) / 4>>(value);
  const unsigned to = address_in_block(slot, rank);
  const unsigned counted_at = address_in_block(counter, rank);
#pragma unroll
  for (unsigned word = 0; word < sizeof(Value) / 4; word += kWide ? 4 : 1) {
    if constexpr (kWide) {
      asm volatile(
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
          " [%0], {%2, %3, %4, %5}, [%1];" ::"r"(to + 4 * word),
          "r"(counted_at), "r"(words[word]), "r"(words[word + 1]), "r"(words[word + 2]),
          "r"(words[word + 3])
          : "memory");
    } else {
      asm volatile(
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32"
          " [%0], %2, [%1];" ::"r"(to + 4 * word),
          "r"(counted_at), "r"(words[word])
          : "memory");
    }
  }
}

/// Returns when all the expected bytes can be read.
__device__ inline void await_delivery(const std::uint64_t* counter) {
  for (unsigned arrived = 0; arrived == 0;) {
    asm volatile(
        "{ .reg .pred done;"
        "mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%1], 0;"
        "selp.u32 %0, 1, 0, done; }"
        : "=r"(arrived)
        : "r"(shared_address(counter))
        : "memory");
  }
}
#endif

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
