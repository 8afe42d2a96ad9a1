// Hints that start memory on its way into L2. They do nothing before sm_90, where L2 is often too
// small to hold data that is not needed yet.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace warpladder::detail {

template <typename T>
__device__ void prefetch([[maybe_unused]] const T* first, [[maybe_unused]] std::size_t count) {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 900
  const std::size_t start = (reinterpret_cast<std::size_t>(first) + 15) / 16 * 16;
  const std::size_t end = reinterpret_cast<std::size_t>(first + count) / 16 * 16;
  if (start >= end) return;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start),
               "r"(static_cast<unsigned>(end - start)));
#endif
}

__device__ inline void prefetch_sector([[maybe_unused]] const void* address) {
#if defined(__NVCC__) && __CUDA_ARCH__ >= 900
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

}  // namespace warpladder::detail
