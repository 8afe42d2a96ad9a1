// Where each key of a block's tile goes if they are ordered by one digit, and equal digits keep
// their order. A warp has neighbouring keys, and takes 32 at a time. Each of the block's first
// threads has a digit, and the grid has one dimension.
#pragma once

#include <cuda_runtime.h>

#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

namespace warpladder::detail {

inline constexpr unsigned kDigits = 256;

/// Even ptxas cannot tell that it is zero, and it sees through a `compiler_barrier`.
__device__ inline unsigned hidden_zero() { return gridDim.y - 1; }

/// The lanes that have the same digit. It takes a vote on each bit.
__device__ __forceinline__ unsigned lanes_with(unsigned digit) {
  const auto alike = array_of<8>([&](unsigned bit) {
    const unsigned own = digit & 1U << bit;
#ifdef __NVCC__
    // The logic unit sets a sort's pace, so the multiplier inverts the votes.
    unsigned votes = 0;
    asm volatile(
        "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff;"
        "@!set mad.lo.u32 %0, %0, %2, %2; }"
        : "=&r"(votes)
        : "r"(own), "r"(~hidden_zero()));
    return votes;
#else
    return __ballot_sync(kAllLanes, own != 0) ^ (own != 0 ? 0 : kAllLanes);
#endif
  });
  const auto all = [](unsigned first, unsigned second, unsigned third) {
#ifdef __NVCC__
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(first) : "r"(second), "r"(third));
    return first;
#else
    return first & second & third;
#endif
  };
  return all(all(alike[0], alike[1], alike[2]), all(alike[3], alike[4], alike[5]), alike[6]) &
         alike[7];
}

/// To be declared __shared__. Every thread calls the functions in their order here.
template <unsigned Threads>
struct DigitRanks {
  unsigned bins[Threads / kWarpSize][kDigits];

  __device__ static bool has_digit() { return Threads == kDigits || threadIdx.x < kDigits; }

  __device__ void clear() {
#pragma unroll
    for (unsigned at = 0; at < kDigits; at += kWarpSize)
      bins[warp_number()][at + lane_number()] = 0;
    __syncwarp();
  }

  /// For each key.
  __device__ void count(unsigned digit) { atomicAdd(&bins[warp_number()][digit], 1U); }

  /// How many keys have this thread's digit. The threads' order is the digits' order.
  __device__ unsigned total(unsigned digit) {
    __syncthreads();
    if (!has_digit()) return 0;
    unsigned keys = 0;
#pragma unroll
    for (const auto& of_warp : bins) keys += of_warp[digit];
    return keys;
  }

  /// Where the first of those goes.
  __device__ unsigned start(unsigned digit, unsigned total) {
    const unsigned first = block_exclusive_scan<Threads>(total, 0, Plus{});
    if (has_digit()) {
      unsigned next = first;
#pragma unroll
      for (auto& of_warp : bins) {
        const unsigned keys = of_warp[digit];
        of_warp[digit] = next;
        next += keys;
      }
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
    if ((peers & ~1U << lane_number()) == 0) next = own + 1;
    __syncwarp();
    return own;
  }
};

}  // namespace warpladder::detail
