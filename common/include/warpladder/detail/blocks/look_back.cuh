// How a tile learns the total of all the tiles before it, within one launch.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstring>
#include <cuda/atomic>
#include <warpladder/detail/blocks/prefetch.cuh>
#include <warpladder/detail/blocks/shuffle.cuh>
#include <warpladder/detail/blocks/storage.cuh>
#include <warpladder/warp_scan.cuh>

namespace warpladder::detail {

/// A published total. Each word holds 32 bits of it under the launch's tag, so no fence is needed.
template <typename Value>
struct Slot {
  static constexpr unsigned kWords = (sizeof(Value) + 3) / 4;
  using Word = cuda::atomic_ref<unsigned long long, cuda::thread_scope_device>;
  Array<unsigned long long, kWords> words;

  __device__ static Slot of(const Value& value, unsigned tag) {
    unsigned bits[kWords] = {};
    memcpy(bits, &value, sizeof(Value));
    const auto high = static_cast<unsigned long long>(tag) << 32;
    return {array_of<kWords>([&](unsigned word) { return high | bits[word]; })};
  }

  __device__ void publish(const Value& value, unsigned tag) {
    const Slot tagged = of(value, tag);
#pragma unroll
    for (unsigned word = 0; word < kWords; ++word) {
      Word(words[word]).store(tagged.words[word], cuda::memory_order_relaxed);
    }
  }

  /// A copy, which may be stale.
  __device__ Slot fetch() {
    return {array_of<kWords>(
        [&](unsigned word) { return Word(words[word]).load(cuda::memory_order_relaxed); })};
  }

  __device__ Value await(unsigned tag) {
    Slot copy = fetch();
    while (copy.is_stale(tag)) copy = fetch();
    return copy.value();
  }

  [[nodiscard]] __device__ bool is_stale(unsigned tag) const {
    unsigned difference = 0;
#pragma unroll
    for (const unsigned long long word : words.items) {
      difference |= static_cast<unsigned>(word >> 32) ^ tag;
    }
    return difference != 0;
  }

  [[nodiscard]] __device__ Value value() const {
    unsigned bits[kWords];
#pragma unroll
    for (unsigned word = 0; word < kWords; ++word) bits[word] = static_cast<unsigned>(words[word]);
    return from_bits<Value>(bits);
  }
};

/// Decoupled look-back over one chain of tiles: by a whole warp if `Group` is 32, and otherwise by
/// one thread.
///
/// A tile publishes its own total before it waits for anything. The last tile of each group of
/// `Group` also publishes the group's total, the last of each `Group` groups theirs, and so on. A
/// tile combines the tiles before it in its group, then the groups before that, level by level.
///
/// The usual form stops at whichever running total happens to be ready, so its order of additions
/// depends on timing, and a float total that passes through every tile drifts and finally stalls.
/// Here the order depends on the tile's number alone, and the additions form a shallow tree.
template <typename Value, unsigned Group>
struct LookBack {
  Slot<Value>* slots;  ///< this chain's first
  unsigned stride;     ///< between its slots: chains that are read together are interleaved
  unsigned tiles;
  unsigned tag;

  __host__ __device__ static constexpr std::size_t slots_for(std::size_t tiles) {
    return tiles > 1 ? tiles + tiles / (Group - 1) : 0;
  }

  /// Call early. A slot that is polled before it is written would be fetched from DRAM just then.
  __device__ void prepare(unsigned tile) const {
    unsigned level = 0;
    unsigned size = tiles;
#pragma unroll
    for (int height = 0; height < 3; ++height, level += size, size /= Group, tile /= Group) {
      if (lane() == 0 && tile + 1 < size) prefetch_sector(at(level + tile));
    }
  }

  /// Publishes `total`, and returns the tiles from `first` to just before `tile`, combined in
  /// order. If the scan `restarts` in this tile, `total` counts from there. A tile that
  /// cannot know its total until it has that result first calls this with `publishes` false.
  template <typename Combine>
  __device__ Value exchange(unsigned tile, Value total, Combine combine, const Value& identity,
                            unsigned first = 0, bool restarts = false,
                            bool publishes = true) const {
    publishes = publishes && tile + 1 < tiles;
    unsigned level = 0;  // the slots that the levels below take
    Value carry = identity;
#pragma unroll 1
    for (unsigned size = tiles; publishes || tile > first; size /= Group) {
      if (publishes && lane() == 0) {
        at(level + tile)->publish(restarts ? total : Value(combine(carry, total)), tag);
      }
      const unsigned count = lesser(tile % Group, tile - first);
      carry = combine(collect(at(level + tile - count), count, combine, identity), carry);
      publishes = publishes && tile % Group == Group - 1;
      level += size;
      tile /= Group;
      first /= Group;
    }
    return carry;
  }

 private:
  static constexpr unsigned kLanes = Group == kWarpSize ? kWarpSize : 1;
  static constexpr unsigned kLoads = Group == kWarpSize ? 1 : Group - 1;

  __device__ static unsigned lane() { return threadIdx.x % kLanes; }

  [[nodiscard]] __device__ Slot<Value>* at(unsigned index) const {
    return slots + std::size_t{index} * stride;
  }

  /// Waits for fewer than `Group` neighbouring totals, and combines them.
  template <typename Combine>
  [[nodiscard]] __device__ Value collect(Slot<Value>* first, unsigned count, Combine combine,
                                         const Value& identity) const {
    Slot<Value> copies[kLoads];
#pragma unroll
    for (unsigned load = 0; load < kLoads; ++load) {
      copies[load] = Slot<Value>::of(identity, load + lane() < count ? 0 : tag);
    }
    for (bool waiting = count > 0; waiting;) {
      // All are fetched before any is looked at, or each would wait for the one before.
#pragma unroll
      for (unsigned load = 0; load < kLoads; ++load) {
        const unsigned offset = (load + lane()) * stride;
        if (copies[load].is_stale(tag)) copies[load] = first[offset].fetch();
      }
      waiting = false;
#pragma unroll
      for (const Slot<Value>& copy : copies) waiting |= copy.is_stale(tag);
    }

    Value total = copies[0].value();
#pragma unroll
    for (unsigned load = 1; load < kLoads; ++load) total = combine(total, copies[load].value());
    if constexpr (kLanes > 1) total = shuffle_from(scan_lanes(total, lane(), combine), kLanes - 1);
    return total;
  }
};

}  // namespace warpladder::detail
