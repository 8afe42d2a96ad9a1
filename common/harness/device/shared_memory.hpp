#pragma once

#include <string>

#include "device/clusters.hpp"
#include "runtime.hpp"

namespace ladder {

/// Lets the kernel's blocks have this much dynamic shared memory, or skips the case if the GPU has
/// too little.
template <typename Kernel>
void require_shared_memory(Kernel kernel, unsigned bytes) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "reading a kernel's attributes");
  const std::size_t needed = bytes + attributes.sharedSizeBytes;
  const std::size_t most = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  if (needed > most) {
    throw NeedsNewerGpu("needs " + std::to_string(needed) +
                        " bytes of shared memory for a block, and this GPU has " +
                        std::to_string(most));
  }
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(bytes)),
        "raising a kernel's limit of shared memory");
}

}  // namespace ladder
