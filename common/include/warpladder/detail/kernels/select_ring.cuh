// Select, in a ring of tiles. A thread tests a strip of neighbouring elements, and each warp lines
// up what it keeps where its part of the tile lay.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/tile/ring.cuh>
#include <warpladder/operators.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Job>
struct SelectInRing {
  using T = typename Job::Element;
  using Shape = tuning::SelectRing<Job::kElementBytes>;
  using Place = RingSlot<SelectInRing>;
  static constexpr unsigned kWarps = Shape::kThreads / kWarpSize;

  struct Notes {
    unsigned kept_by[kWarps];
    unsigned kept_before[kWarps + 1];
    std::size_t tiles_before;
  };

  Job job;

  [[nodiscard]] __host__ __device__ auto sources() const { return job.sources; }

  /// A tile's count fits one word of a slot.
  [[nodiscard]] __device__ auto follower() const {
    return Follower<unsigned, Shape::kFollowed, std::size_t>(
        reinterpret_cast<Slot<unsigned>*>(job.slots), 0);
  }

  __device__ void begin(Place& slot) const { follower().prepare(slot.ticket.tile); }

  __device__ void summarise(Place& slot, unsigned thread) {
    const unsigned first = thread * Shape::kStrip;
    const unsigned size = slot.size - lesser(slot.size, first);
    const auto strips = slot.arrays(sources()).map([&](const auto* array) {
      using Strip = VectorOrElement<ElementAt<decltype(array)>, Shape::kStrip, true>;
      return size >= Shape::kStrip ? Strip::load(array + first)
                                   : Strip::load_part(array + first, 0, size);
    });
    const auto tested = strips.last().unpack();
    const auto bits_below = [&](unsigned end) {
      unsigned bits = 0;
#pragma unroll
      for (unsigned item = 0; item < Shape::kStrip; ++item) {
        if (item < end && job.test(tested[item])) bits |= 1U << item;
      }
      return bits;
    };
    const unsigned keeps = size >= Shape::kStrip ? bits_below(Shape::kStrip) : bits_below(size);

    const unsigned count = __popc(keeps);
    const unsigned up_to = scan_lanes(count, lane_number(), Plus{});
    if (lane_number() == kWarpSize - 1) slot.notes.kept_by[thread / kWarpSize] = up_to;
    __syncwarp();  // every strip has been read
    T* place = span_in(slot, thread) + (up_to - count);
    const auto items = strips.first.unpack();
#pragma unroll
    for (unsigned item = 0; item < Shape::kStrip; ++item) {
      if ((keeps >> item & 1) != 0) *place++ = items[item];
    }
  }

  __device__ void publish(Place& slot) const {
    const unsigned lane = lane_number();
    const unsigned own = lane < kWarps ? slot.notes.kept_by[lane] : 0;
    const unsigned up_to = scan_lanes(own, lane, Plus{});
    if (lane <= kWarps) slot.notes.kept_before[lane] = up_to - own;
    follower().publish(slot.ticket, shuffle_from(up_to, kWarps));
  }

  template <typename Counts>
  __device__ void settle(Place& slot, Counts& counts) const {
    const std::size_t before = counts.before(slot.ticket, 0, Plus{});
    if (lane_number() > 0) return;
    slot.notes.tiles_before = before;
    if (slot.start() + slot.size == job.count) *job.kept = before + slot.notes.kept_before[kWarps];
  }

  __device__ void finish(Place& slot, unsigned thread) const {
    const Notes& notes = slot.notes;
    const unsigned warp = thread / kWarpSize;
    store_packed(job.output + notes.tiles_before + notes.kept_before[warp], span_in(slot, thread),
                 notes.kept_by[warp]);
  }

 private:
  __device__ T* span_in(Place& slot, unsigned thread) const {
    return slot.arrays(sources()).first + (thread - lane_number()) * Shape::kStrip;
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
