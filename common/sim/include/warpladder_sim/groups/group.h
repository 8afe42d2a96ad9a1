#pragma once

#include "../../cuda_runtime.h"

namespace cooperative_groups {

/// Any group: some lanes of a warp, the block, or the grid.
class thread_group {
 public:
  [[nodiscard]] unsigned size() const {
    if (lanes_ != 0) return __builtin_popcount(lanes_);
    return threads_in_block() * (is_grid_ ? blocks_in_grid() : 1);
  }
  [[nodiscard]] unsigned num_threads() const { return size(); }
  [[nodiscard]] unsigned thread_rank() const {
    if (lanes_ != 0) return __builtin_popcount(lanes_ & ((1U << lane()) - 1));
    return rank_in_block() + (is_grid_ ? rank_of_block() * threads_in_block() : 0);
  }

  void sync() const {
    if (lanes_ != 0) return __syncwarp(lanes_);
    if (is_grid_) return warpladder_sim::sync_grid();
    __syncthreads();
  }

 protected:
  friend thread_group tiled_partition(const thread_group& parent, unsigned size);
  explicit thread_group(unsigned lanes, bool is_grid = false) : lanes_(lanes), is_grid_(is_grid) {}

  static unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned blocks_in_grid() { return gridDim.x * gridDim.y * gridDim.z; }
  static unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static unsigned rank_of_block() {
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned lane() { return rank_in_block() % 32; }

  /// The lanes of this thread's tile, when `parent` is cut into tiles of `size` threads.
  static unsigned tile_of(const thread_group& parent, unsigned size) {
    if (size > 32) warpladder_sim::unsupported("a tile of more than 32 threads");
    if (parent.lanes_ == 0) return 0xffffffffU >> (32 - size) << lane() / size * size;
    unsigned rest = parent.lanes_;
    for (unsigned before = parent.thread_rank() / size * size; before > 0; --before) {
      rest &= rest - 1;
    }
    const unsigned from_first = rest;
    for (unsigned taken = 0; taken < size; ++taken) rest &= rest - 1;
    return from_first & ~rest;
  }

  unsigned lanes_;  // none for the block and the grid
  bool is_grid_;
};

inline void sync(const thread_group& group) { group.sync(); }
inline void synchronize(const thread_group& group) { group.sync(); }

inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
  return thread_group(thread_group::tile_of(parent, size));
}

}  // namespace cooperative_groups
