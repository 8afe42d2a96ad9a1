#pragma once

#include <cuda_runtime.h>

namespace warpladder::detail {

struct alignas(8) Ticket {
  unsigned tile;
  /// Marks what this launch publishes. It is never zero, and comes round after 2^31 launches.
  unsigned tag;
};

/// From what an atomic addition of 1 gave.
__device__ inline Ticket ticket_from(unsigned long long drawn) {
  return {static_cast<unsigned>(drawn), static_cast<unsigned>(drawn >> 32) * 2 + 1};
}

/// The last of a launch's `draws` readies the counter for the next launch.
__device__ inline void close_draw(unsigned long long drawn, unsigned long long* counter,
                                  unsigned draws) {
  if (static_cast<unsigned>(drawn) == draws - 1) atomicAdd(counter, (1ULL << 32) - draws);
}

/// Blocks may start in any order, so tiles go out by ticket: whatever a block waits for belongs to
/// a block that is already running. The counter's high half counts launches, so nothing has to be
/// cleared between them. Every thread must call this, and calls `meanwhile` while it waits.
///
/// A launch in which no tile waits for another has no counter.
template <typename Meanwhile>
__device__ Ticket take_ticket(unsigned long long* counter, Meanwhile meanwhile) {
  if (counter == nullptr) return {blockIdx.x, 0};
  __shared__ unsigned long long shared;
  const unsigned long long own = threadIdx.x == 0 ? atomicAdd(counter, 1ULL) : 0;
  meanwhile();
  if (threadIdx.x == 0) close_draw(shared = own, counter, gridDim.x);
  __syncthreads();
  return ticket_from(shared);
}

}  // namespace warpladder::detail
