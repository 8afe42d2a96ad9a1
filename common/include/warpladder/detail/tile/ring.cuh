// A resident block takes tile after tile into a ring of slots in shared memory, so it goes on
// loading while earlier tiles wait for their neighbours. Each step has warps of its own, which go
// round the ring and wait only for the step before. The `Work` has a function for each:
//
//   begin(slot)               one thread, before the tile is copied from each of `sources()`
//   summarise(slot, thread)   `Shape::kThreads` threads
//   publish(slot)             a warp. It never waits
//   settle(slot, follower)    a warp. It waits for the totals of earlier tiles
//   finish(slot, thread)      `Shape::kThreads` threads
//
// Tiles go out by ticket, and only `settle` waits for another block. So the first unfinished tile
// always belongs to a running block that can finish it, however few blocks the GPU has room for.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/blocks/ticket.cuh>
#include <warpladder/detail/tile/bulk_copy.cuh>
#include <warpladder/detail/tile/follower.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

struct RingPlan {
  unsigned long long* tickets;
  std::size_t count;
  unsigned tiles;
  unsigned slots;
};

enum RingStep : unsigned { kLoad, kSummarise, kPublish, kSettle, kFinish, kRingSteps };

template <typename Work>
struct alignas(128) RingSlot {
  static constexpr unsigned kTile = Work::Shape::kTile;

  SharedArray<std::byte, kTile * Work::Shape::kElementBytes, kVectorBytes> bytes;
  typename Work::Notes notes;
  Ticket ticket;
  unsigned size;  ///< zero once the tiles have run out
  Landing done[kRingSteps];

  [[nodiscard]] __device__ std::size_t start() const { return std::size_t{ticket.tile} * kTile; }

  /// Where the tile of each source lies.
  template <typename Sources>
  __device__ auto arrays(const Sources& sources) {
    std::byte* next = &bytes[0];
    return sources.map([&next](const auto* source) {
      next += kTile * sizeof(*source);
      return reinterpret_cast<ElementAt<decltype(source)>*>(next) - kTile;
    });
  }
};

template <typename Work>
inline constexpr unsigned kRingThreads = 2 * Work::Shape::kThreads + 3 * kWarpSize;

#if __CUDA_ARCH__ >= 900

/// By one thread. The last vector of the input is filled up with zeros.
template <typename Work>
__device__ void start_copies(const Work& work, RingSlot<Work>& slot) {
  using Bytes = Vector<std::uint8_t, kVectorBytes>;
  const auto for_each_array = [&](auto move) {
    slot.arrays(work.sources()).apply([&](auto*... to) {
      work.sources().apply([&](const auto*... from) {
        (move(reinterpret_cast<std::uint8_t*>(to),
              reinterpret_cast<const std::uint8_t*>(from + slot.start()),
              slot.size * unsigned{sizeof(*to)}),
         ...);
      });
    });
  };
  unsigned expected = 0;
  for_each_array([&](std::uint8_t* to, const std::uint8_t* from, unsigned bytes) {
    const unsigned whole = bytes - bytes % kVectorBytes;
    if (whole < bytes)
      *reinterpret_cast<Bytes*>(to + whole) = Bytes::load_part(from + whole, 0, bytes - whole);
    expected += whole;
  });
  slot.done[kLoad].expect(expected);
  for_each_array([&](std::uint8_t* to, const std::uint8_t* from, unsigned bytes) {
    if (bytes >= kVectorBytes) slot.done[kLoad].copy(to, from, bytes - bytes % kVectorBytes);
  });
}

/// Calls take(slot, lap) for slot after slot, for as long as that gives true.
template <typename Slot, typename Take>
__device__ void go_round(Slot* slots, unsigned count, Take take) {
#pragma unroll 1
  for (unsigned at = 0, lap = 0; take(slots[at], lap); at = at + 1 < count ? at + 1 : 0) {
    if (at + 1 == count) ++lap;
  }
}

/// By one thread, which draws until it has got one ticket too many.
template <typename Work>
__device__ void keep_loading(Work& work, const RingPlan& plan, RingSlot<Work>* slots) {
  constexpr unsigned kTile = Work::Shape::kTile;
  go_round(slots, plan.slots, [&](RingSlot<Work>& slot, unsigned lap) {
    if (lap > 0) slot.done[kFinish].wait(lap - 1);
    const unsigned long long drawn = atomicAdd(plan.tickets, 1ULL);
    close_draw(drawn, plan.tickets, plan.tiles + gridDim.x);
    slot.ticket = ticket_from(drawn);
    const bool has_tile = slot.ticket.tile < plan.tiles;
    slot.size = has_tile ? clamped(plan.count - slot.start(), 0, kTile) : 0;
    if (has_tile) work.begin(slot);
    start_copies(work, slot);
    return has_tile;
  });
}

/// By whole warps.
template <RingStep Step, typename Slot, typename Take>
__device__ void keep_taking(Slot* slots, unsigned count, Take take) {
  go_round(slots, count, [&](Slot& slot, unsigned lap) {
    slot.done[Step - 1].wait(lap);
    const bool has_tile = slot.size > 0;
    if (has_tile) take(slot);
    if (Step == kSummarise || Step == kFinish) Landing::give_to_copies();
    slot.done[Step].arrive();
    return has_tile;
  });
}

#endif

/// It does nothing before sm_90, and is never launched there.
template <typename Work>
__global__ void __launch_bounds__(kRingThreads<Work>, 1)
    work_through_ring([[maybe_unused]] Work work, [[maybe_unused]] RingPlan plan) {
#if __CUDA_ARCH__ >= 900
  using Slot = RingSlot<Work>;
  constexpr unsigned kThreads = Work::Shape::kThreads;
  constexpr unsigned kWarps = kThreads / kWarpSize;
  extern __shared__ __align__(128) uint4 ring_memory[];
  auto* const slots = reinterpret_cast<Slot*>(ring_memory);
  if (threadIdx.x < plan.slots * kRingSteps) {
    const unsigned step = threadIdx.x % kRingSteps;
    const unsigned threads = step == kSummarise || step == kFinish ? kThreads : kWarpSize;
    slots[threadIdx.x / kRingSteps].done[step].prepare(step == kLoad ? 1 : threads);
  }
  __syncthreads();

  const unsigned warp = shuffle_from(warp_number(), 0);
  if (warp < kWarps) {
    keep_taking<kSummarise>(slots, plan.slots,
                            [&](Slot& slot) { work.summarise(slot, threadIdx.x); });
  } else if (warp < 2 * kWarps) {
    keep_taking<kFinish>(slots, plan.slots,
                         [&](Slot& slot) { work.finish(slot, threadIdx.x - kThreads); });
  } else if (warp == 2 * kWarps) {
    keep_taking<kPublish>(slots, plan.slots, [&](Slot& slot) { work.publish(slot); });
  } else if (warp == 2 * kWarps + 1) {
    auto follower = work.follower();
    keep_taking<kSettle>(slots, plan.slots, [&](Slot& slot) { work.settle(slot, follower); });
  } else if (lane_number() == 0) {
    keep_loading(work, plan, slots);
  }
#endif
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
