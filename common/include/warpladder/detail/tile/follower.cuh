// How a resident block learns the total of all the tiles before each of its own.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/blocks/look_back.cuh>
#include <warpladder/detail/blocks/ticket.cuh>

namespace warpladder::detail {

/// One warp reads every tile's own total, once and in order. So unlike a LookBack, it never waits
/// for another block to finish a look of its own.
///
/// A lane combines `Strip` neighbouring totals, the warp makes a group of those, and the groups are
/// combined 32 at a time, in `Sum`. The order depends on the tiles' numbers alone, and not on which
/// block has which.
template <typename Value, unsigned Strip, typename Sum = Value>
class Follower {
 public:
  static constexpr unsigned kGroup = kWarpSize * Strip;

  __host__ __device__ static constexpr std::size_t slots_for(std::size_t tiles) {
    return divide_up(tiles, kGroup) * kGroup;
  }

  __device__ Follower(Slot<Value>* slots, const Value& identity)
      : slots_(slots), identity_(identity), sums_(filled<2, Sum>(identity)) {}

  /// Call early, as for a LookBack.
  __device__ void prepare(unsigned tile) const { prefetch_sector(slot_of(tile)); }

  __device__ void publish(Ticket ticket, const Value& total) const {
    if (lane_number() == 0) slot_of(ticket.tile)->publish(total, ticket.tag);
  }

  /// The tiles from `first` to just before this one. Neither may be lower than in an earlier call.
  template <typename Combine>
  __device__ Sum before(Ticket ticket, unsigned first, Combine combine) {
    if (first != first_) {
      first_ = first;
      sums_ = filled<2, Sum>(identity_);
      seen_ = {};
      group_ = first / kGroup;
    }
    for (;;) {
      const Sum total = combine(sums_[0], Sum(await_group(ticket, combine)));
      if (group_ == ticket.tile / kGroup) return combine(sums_[1], total);
      seen_ = {};
      sums_[0] = total;
      if (++group_ % kWarpSize == 0) sums_ = {Sum(identity_), Sum(combine(sums_[1], total))};
    }
  }

 private:
  /// Neighbouring lanes poll neighbouring slots.
  [[nodiscard]] __device__ Slot<Value>* slot_of(unsigned tile) const {
    return slots_ + (tile - tile % kGroup + tile % Strip * kWarpSize + tile % kGroup / Strip);
  }

  /// As much of the current group as lies before the tile.
  template <typename Combine>
  __device__ Value await_group(Ticket ticket, Combine combine) {
    const unsigned own = group_ * kGroup + lane_number() * Strip;
    Slot<Value>* const slots = slots_ + (group_ * kGroup + lane_number());
    const auto counts = [&](unsigned item) { return own + item - first_ < ticket.tile - first_; };
    for (;;) {
      bool waiting = false;
#pragma unroll
      for (unsigned item = 0; item < Strip; ++item)
        waiting |= counts(item) && seen_[item].is_stale(ticket.tag);
      if (__any_sync(kAllLanes, waiting) == 0) break;
      // Those that are needed only later come along.
      seen_ = array_of<Strip>([&](unsigned item) { return slots[item * kWarpSize].fetch(); });
    }
    Value total = identity_;
#pragma unroll
    for (unsigned item = 0; item < Strip; ++item) {
      if (counts(item)) total = combine(total, seen_[item].value());
    }
    return shuffle_from(scan_lanes(total, lane_number(), combine), kWarpSize - 1);
  }

  Slot<Value>* slots_;
  Value identity_;
  Array<Sum, 2> sums_;
  /// This lane's totals in the current group, which may be stale.
  Array<Slot<Value>, Strip> seen_ = {};
  unsigned first_ = 0;
  unsigned group_ = 0;
};

}  // namespace warpladder::detail
