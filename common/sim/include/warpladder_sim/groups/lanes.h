// The groups that lie within a warp.
#pragma once

#include "group.h"

namespace cooperative_groups {

/// Any lanes of a warp. Their ranks count only the members.
class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(unsigned lanes, unsigned index = 0, unsigned count = 1)
      : thread_group(lanes), index_(index), count_(count) {}
  coalesced_group(const thread_group& parent, unsigned size)
      : coalesced_group(tile_of(parent, size), parent.thread_rank() / size,
                        (parent.size() + size - 1) / size) {}

  [[nodiscard]] unsigned meta_group_rank() const { return index_; }
  [[nodiscard]] unsigned meta_group_size() const { return count_; }

  [[nodiscard]] int any(int predicate) const { return __any_sync(lanes_, predicate); }
  [[nodiscard]] int all(int predicate) const { return __all_sync(lanes_, predicate); }
  [[nodiscard]] unsigned ballot(int predicate) const {
    return by_rank(__ballot_sync(lanes_, predicate));
  }
  template <typename T>
  [[nodiscard]] unsigned match_any(T value) const {
    return by_rank(__match_any_sync(lanes_, value));
  }
  template <typename T>
  unsigned match_all(T value, int& all_same) const {
    return by_rank(__match_all_sync(lanes_, value, &all_same));
  }

  template <typename T>
  T shfl(T value, unsigned rank) const {
    unsigned source = lanes_;
    for (rank %= size(); rank > 0; --rank) source &= source - 1;
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    for (unsigned& word : words) word = __shfl_sync(lanes_, word, __builtin_ctz(source));
    memcpy(&value, words, sizeof(T));
    return value;
  }
  template <typename T>
  T shfl_up(T value, unsigned delta) const {
    const unsigned rank = thread_rank();
    return shfl(value, rank - (delta <= rank ? delta : 0));
  }
  template <typename T>
  T shfl_down(T value, unsigned delta) const {
    const unsigned rank = thread_rank();
    return shfl(value, rank + (delta < size() - rank ? delta : 0));
  }

  template <typename Label>
  friend coalesced_group labeled_partition(const coalesced_group& parent, Label label);

 private:
  [[nodiscard]] unsigned by_rank(unsigned by_lane) const {
    unsigned ranks = 0;
    unsigned rank = 0;
    for (unsigned rest = lanes_; rest != 0; rest &= rest - 1) {
      ranks |= (by_lane >> __builtin_ctz(rest) & 1) << rank++;
    }
    return ranks;
  }

  unsigned index_;
  unsigned count_;
};

template <unsigned Size, typename Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(Size > 0 && (Size & (Size - 1)) == 0, "the size of a tile is a power of two");

 public:
  explicit thread_block_tile(const thread_group& parent) : coalesced_group(parent, Size) {}

  template <typename OtherParent>
  thread_block_tile(const thread_block_tile<Size, OtherParent>& other) : coalesced_group(other) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }

#define WARPLADDER_SIM_TILE_SHUFFLE(name)                                          \
  template <typename T>                                                            \
  T name(T value, unsigned lane) const {                                           \
    unsigned words[(sizeof(T) + 3) / 4] = {};                                      \
    memcpy(words, &value, sizeof(T));                                              \
    for (unsigned& word : words) word = __##name##_sync(lanes_, word, lane, Size); \
    memcpy(&value, words, sizeof(T));                                              \
    return value;                                                                  \
  }
  WARPLADDER_SIM_TILE_SHUFFLE(shfl)
  WARPLADDER_SIM_TILE_SHUFFLE(shfl_up)
  WARPLADDER_SIM_TILE_SHUFFLE(shfl_down)
  WARPLADDER_SIM_TILE_SHUFFLE(shfl_xor)
#undef WARPLADDER_SIM_TILE_SHUFFLE
};

inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  return {parent, size};
}

template <unsigned Size, typename Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}

template <typename Label>
coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.lanes_, label));
}

inline coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  return labeled_partition(parent, side ? 1 : 0);
}

}  // namespace cooperative_groups
