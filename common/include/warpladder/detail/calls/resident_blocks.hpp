#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// How many blocks of this kernel the current device holds at once, up to `most_each` to a
/// multiprocessor.
template <typename Kernel>
cudaError_t count_resident_blocks(Kernel kernel, int block_size, int most_each, unsigned& blocks) {
  int device = 0;
  int multiprocessors = 0;
  int each = 0;
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess) {
    status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  }
  if (status == cudaSuccess) {
    status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, block_size, 0);
  }
  blocks = static_cast<unsigned>(std::max(1, multiprocessors * std::min(each, most_each)));
  return reported(status);
}

/// Lets the kernel have all the dynamic shared memory that the current device gives a block, and
/// says how many bytes that is. Zero if it fails.
template <typename Kernel>
std::size_t allow_all_shared_memory(Kernel kernel) {
  const auto works = [](cudaError_t status) { return reported(status) == cudaSuccess; };
  cudaFuncAttributes built{};
  int device = 0;
  int room = 0;
  if (!works(cudaFuncGetAttributes(&built, kernel)) || !works(cudaGetDevice(&device)) ||
      !works(cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, device))) {
    return 0;
  }
  room -= static_cast<int>(built.sharedSizeBytes);
  return works(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room))
             ? room
             : 0;
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
