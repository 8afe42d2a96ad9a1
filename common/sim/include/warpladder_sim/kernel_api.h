// The runtime calls that ask about a kernel, or set its limits.
#pragma once

#include <cstddef>

#include "runtime_api.h"

namespace warpladder_sim {
cudaError_t set_kernel_attribute(const void* kernel, cudaFuncAttribute attribute, int value);
int resident_blocks_per_multiprocessor(int block_size, std::size_t shared_bytes);
}  // namespace warpladder_sim

template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel kernel, cudaFuncAttribute attribute, int value) {
  return warpladder_sim::set_kernel_attribute(reinterpret_cast<const void*>(kernel), attribute,
                                              value);
}
#ifdef __CUDA_ARCH__
template <typename Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel /*kernel*/) {
  *attributes = {__CUDA_ARCH__ / 10, 10 * cudaDeviceProp{}.major};
  return cudaSuccess;
}
#endif
template <typename Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel /*kernel*/,
                                                          int block_size,
                                                          std::size_t shared_bytes) {
  *blocks = warpladder_sim::resident_blocks_per_multiprocessor(block_size, shared_bytes);
  return cudaSuccess;
}
template <typename Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, Kernel /*kernel*/,
                                               std::size_t shared_bytes = 0, int most = 0) {
  *block_size = most > 0 && most < 1024 ? most : 1024;
  const cudaError_t status = cudaDeviceGetAttribute(grid_size, cudaDevAttrMultiProcessorCount, 0);
  *grid_size *= warpladder_sim::resident_blocks_per_multiprocessor(*block_size, shared_bytes);
  return status;
}
