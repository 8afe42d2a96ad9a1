#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/calls/resident_blocks.hpp>
#include <warpladder/detail/tile/ring.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// False, with nothing launched, if the sources are not aligned, or the GPU has too little shared
/// memory, or no bulk copies, or the code was built for one that has none.
template <typename Work>
bool launch_ring(const Work& work, std::size_t count, unsigned long long* tickets,
                 cudaStream_t stream, unsigned most_blocks = ~0U) {
  const auto kernel = work_through_ring<Work>;
  const auto works = [](cudaError_t status) { return reported(status) == cudaSuccess; };
  cudaFuncAttributes built{};
  int device = 0;
  int multiprocessors = 0;
  if (!have_vectors<kVectorBytes>(work.sources()) ||
      !works(cudaFuncGetAttributes(&built, kernel)) || built.ptxVersion < 90 ||
      !works(cudaGetDevice(&device)) ||
      !works(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device))) {
    return false;
  }
  const RingPlan plan{tickets, count, static_cast<unsigned>(divide_up(count, Work::Shape::kTile)),
                      clamped(allow_all_shared_memory(kernel) / sizeof(RingSlot<Work>), 0,
                              tuning::Ring::kMostSlots)};
  if (plan.slots < tuning::Ring::kLeastSlots) return false;
  const std::size_t bytes = plan.slots * sizeof(RingSlot<Work>);
  const unsigned blocks = clamped(multiprocessors, 1, lesser(plan.tiles, most_blocks));
  kernel<<<blocks, kRingThreads<Work>, bytes, stream>>>(work, plan);
  return true;
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
