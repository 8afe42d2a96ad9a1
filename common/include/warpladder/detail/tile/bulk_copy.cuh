// Copies from global to shared memory that take no thread's time and no registers, from sm_90 on.
// A barrier in shared memory counts their bytes as they land.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpladder::detail {

__device__ inline unsigned shared_address(const void* variable) {
  return static_cast<unsigned>(__cvta_generic_to_shared(variable));
}

/// To be declared __shared__. A phase ends once all have arrived, and all bytes have landed.
struct Landing {
  std::uint64_t barrier;

#if __CUDA_ARCH__ >= 900
  /// By one thread, before a barrier of the block.
  __device__ void prepare(unsigned arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                 "r"(arrivals)
                 : "memory");
    give_to_copies();
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  /// The same, by a thread that is going to start copies of so many bytes.
  __device__ void expect(unsigned bytes) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
        "r"(bytes)
        : "memory");
  }

  /// Both addresses, and the size, are multiples of 16 bytes.
  __device__ void copy(void* to, const void* from, unsigned bytes) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(shared_address(to)),
        "l"(from), "r"(bytes), "r"(shared_address(this))
        : "memory");
  }

  /// Phases count from zero.
  __device__ void wait(unsigned phase) {
    for (unsigned done = 0; done == 0;) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; "
          "selp.u32 %0, 1, 0, p; }"
          : "=r"(done)
          : "r"(shared_address(this)), "r"(phase % 2)
          : "memory");
    }
  }

  /// By each thread that has written shared memory which a copy is going to use.
  __device__ static void give_to_copies() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
#endif
};

}  // namespace warpladder::detail
