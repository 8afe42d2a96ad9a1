// Where each key of a block's tile goes if they are ordered by one digit, and equal digits keep
// their order. A warp has neighbouring keys, and takes 32 at a time. The block has a thread for
// each digit.
#pragma once

#include <cuda_runtime.h>

#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

namespace warpladder::detail {

inline constexpr unsigned kDigits = 256;

/// The lanes that have the same digit. Eight votes are several times as fast as __match_any_sync.
__device__ __forceinline__ unsigned lanes_with(unsigned digit) {
  unsigned peers = kAllLanes;
#pragma unroll
  for (unsigned bit = 1; bit < kDigits; bit *= 2) {
    unsigned alike = 0;
#ifdef __NVCC__
    // From C++, nvcc tests each bit twice.
    asm volatile(
        "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff;"
        "@!set not.b32 %0, %0; }"
        : "=r"(alike)
        : "r"(digit & bit));
#else
    alike = __ballot_sync(kAllLanes, (digit & bit) != 0) ^ ((digit & bit) != 0 ? 0 : kAllLanes);
#endif
    peers &= alike;
  }
  return peers;
}

/// To be declared __shared__. Every thread calls the functions in their order here.
struct DigitRanks {
  static constexpr unsigned kWarps = kDigits / kWarpSize;
  unsigned bins[kWarps][kDigits];

  __device__ void clear() {
#pragma unroll
    for (unsigned at = 0; at < kDigits; at += kWarpSize)
      bins[warp_number()][at + lane_number()] = 0;
    __syncwarp();
  }

  /// For each key.
  __device__ void count(unsigned digit) { atomicAdd(&bins[warp_number()][digit], 1U); }

  /// How many keys have this thread's digit.
  __device__ unsigned total() {
    __syncthreads();
    unsigned keys = 0;
#pragma unroll
    for (const auto& of_warp : bins) keys += of_warp[threadIdx.x];
    return keys;
  }

  /// Where the first of those goes.
  __device__ unsigned start(unsigned total) {
    const unsigned first = block_exclusive_scan<kDigits>(total, 0, Plus{});
    unsigned next = first;
#pragma unroll
    for (auto& of_warp : bins) {
      const unsigned keys = of_warp[threadIdx.x];
      of_warp[threadIdx.x] = next;
      next += keys;
    }
    __syncthreads();
    return first;
  }

  /// For each key, in their order. An atomic would be quicker, but promises no order among lanes.
  __device__ __forceinline__ unsigned place(unsigned digit) {
    const unsigned peers = lanes_with(digit);
    unsigned& next = bins[warp_number()][digit];
    const unsigned own = next + __popc(peers & ((1U << lane_number()) - 1));
    __syncwarp();
    if (peers >> lane_number() == 1) next = own + 1;
    __syncwarp();
    return own;
  }
};

}  // namespace warpladder::detail
