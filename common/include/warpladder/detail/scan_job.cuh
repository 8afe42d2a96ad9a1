// What the scan kernels share: their arguments, wide accesses, and a scan across a warp.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <warpladder/detail/look_back.cuh>
#include <warpladder/detail/prefetch.cuh>
#include <warpladder/detail/reduce_plan.hpp>
#include <warpladder/detail/vector_span.cuh>

namespace warpladder::detail {

template <typename In, typename Out>
struct ScanJob {
  const In* input;
  Out* output;
  std::size_t rows;
  std::size_t columns;
  std::size_t input_pitch;  ///< in elements, like the next
  std::size_t output_pitch;
  unsigned long long* tickets;
  Slot<Out>* slots;

  [[nodiscard]] bool starts_aligned() const {
    return reinterpret_cast<std::uintptr_t>(input) % (kFullWidth<Out> * sizeof(In)) == 0 &&
           reinterpret_cast<std::uintptr_t>(output) % kVectorBytes == 0;
  }

  /// Whether every row is a whole number of aligned vectors.
  [[nodiscard]] bool rows_aligned() const {
    return starts_aligned() && (columns | input_pitch | output_pitch) % kFullWidth<Out> == 0;
  }
};

template <typename Out, unsigned Width, typename In>
__device__ Vector<Out, Width> load_vector(const In* address) {
  const Vector<In, Width> loaded = *reinterpret_cast<const Vector<In, Width>*>(address);
  Vector<Out, Width> widened;
#pragma unroll
  for (unsigned item = 0; item < Width; ++item) widened.items[item] = loaded.items[item];
  return widened;
}

template <typename Out, unsigned Width>
__device__ void store_vector(Out* address, const Vector<Out, Width>& vector) {
#ifdef __NVCC__
  // Left to itself, nvcc 13.0 splits the store in four where it follows a branch.
  if constexpr (Width > 1) {
    uint4 words;
    memcpy(&words, &vector, sizeof(words));
    __stwb(reinterpret_cast<uint4*>(address), words);
    return;
  }
#endif
  *reinterpret_cast<Vector<Out, Width>*>(address) = vector;
}

/// A tile that waits for others holds its registers and keeps no load in flight. So each block
/// calls `prefetch_tile` for one that will be handed out a little later.
template <typename In, typename Out, typename PrefetchTile>
__device__ Ticket start_tile(const ScanJob<In, Out>& job, unsigned tile_size,
                             PrefetchTile prefetch_tile) {
  return take_ticket(job.tickets, [&] {
    constexpr unsigned kLeadBytes = 1 << 20;  // much more, and L2 drops it before it is read
    const unsigned lead = kLeadBytes / sizeof(Out) / tile_size;
    if (blockIdx.x < lead) prefetch_tile(blockIdx.x);
    if (blockIdx.x + lead < gridDim.x) prefetch_tile(blockIdx.x + lead);
  });
}

/// Each lane gets its value plus those of up to `reach` lanes below it.
template <typename Value>
__device__ Value warp_scan(Value value, unsigned reach) {
#pragma unroll
  for (unsigned distance = 1; distance < kWarpSize; distance *= 2) {
    const Value below = __shfl_up_sync(kAllLanes, value, distance);
    if (distance <= reach) value += below;
  }
  return value;
}

/// The value of the lane below. Subtracting a lane's own part instead would round, and turn an
/// infinity into NaN.
template <typename Value>
__device__ Value from_lane_below(Value value, Value for_first_lane) {
  const Value below = __shfl_up_sync(kAllLanes, value, 1);
  return threadIdx.x % kWarpSize == 0 ? for_first_lane : below;
}

}  // namespace warpladder::detail
