// The runtime calls that tune a GPU and change no result. They are accepted, and do nothing.
#pragma once

#include <cstddef>

#include "runtime_api.h"

enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual,
};

enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100,
};

enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault,
  cudaSharedMemBankSizeFourByte,
  cudaSharedMemBankSizeEightByte,
};

enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy,
};

enum cudaMemLocationType { cudaMemLocationTypeDevice = 1, cudaMemLocationTypeHost };
struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};

enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };

inline constexpr unsigned cudaDeviceScheduleAuto = 0;
inline constexpr unsigned cudaDeviceScheduleSpin = 1;
inline constexpr unsigned cudaDeviceScheduleYield = 2;
inline constexpr unsigned cudaDeviceScheduleBlockingSync = 4;
inline constexpr unsigned cudaDeviceBlockingSync = 4;
inline constexpr unsigned cudaDeviceMapHost = 8;

#define WARPLADDER_SIM_HINT(name, ...) \
  inline cudaError_t name(__VA_ARGS__) { return cudaSuccess; }
WARPLADDER_SIM_HINT(cudaSetDeviceFlags, unsigned)
WARPLADDER_SIM_HINT(cudaDeviceSetLimit, cudaLimit, std::size_t)
WARPLADDER_SIM_HINT(cudaDeviceSetCacheConfig, cudaFuncCache)
WARPLADDER_SIM_HINT(cudaDeviceSetSharedMemConfig, cudaSharedMemConfig)
WARPLADDER_SIM_HINT(cudaMemAdvise, const void*, std::size_t, cudaMemoryAdvise, int)
WARPLADDER_SIM_HINT(cudaMemAdvise, const void*, std::size_t, cudaMemoryAdvise, cudaMemLocation)
template <typename Kernel>
WARPLADDER_SIM_HINT(cudaFuncSetCacheConfig, Kernel, cudaFuncCache)
template <typename Kernel>
WARPLADDER_SIM_HINT(cudaFuncSetSharedMemConfig, Kernel, cudaSharedMemConfig)
#undef WARPLADDER_SIM_HINT

// These take a place in their stream, so in the default stream they order the blocking ones.
inline cudaError_t cudaMemPrefetchAsync(const void* /*memory*/, std::size_t /*bytes*/,
                                        int /*device*/, cudaStream_t stream = nullptr) {
  return cudaStreamWaitEvent(stream, nullptr);
}
inline cudaError_t cudaMemPrefetchAsync(const void* /*memory*/, std::size_t /*bytes*/,
                                        cudaMemLocation /*location*/, unsigned /*flags*/,
                                        cudaStream_t stream = nullptr) {
  return cudaStreamWaitEvent(stream, nullptr);
}
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, const void* /*memory*/,
                                            std::size_t /*bytes*/ = 0,
                                            unsigned /*flags*/ = cudaMemAttachSingle) {
  return cudaStreamWaitEvent(stream, nullptr);
}

/// Only Kepler had banks of eight bytes. Later GPUs ignore the request too.
inline cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  *banks = cudaSharedMemBankSizeFourByte;
  return cudaSuccess;
}
inline cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  *preference = cudaFuncCachePreferNone;
  return cudaSuccess;
}
