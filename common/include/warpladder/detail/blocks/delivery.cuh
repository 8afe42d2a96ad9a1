// Stores to another block's shared memory, which that block counts as they arrive. A cluster's
// barrier would first wait for all of the sender's other stores to reach the whole GPU.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <warpladder/detail/blocks/storage.cuh>
#include <warpladder/detail/tile/bulk_copy.cuh>

#if __CUDA_ARCH__ >= 900

namespace warpladder::detail {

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

}  // namespace warpladder::detail

#endif
