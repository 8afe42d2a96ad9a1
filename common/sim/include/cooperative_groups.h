// The cluster, the block and its warp tiles, in terms of the barriers and warp operations.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

/// The block, or a tile of it whose size is chosen at run time.
class thread_group {
 public:
  [[nodiscard]] unsigned size() const { return tile_size_ > 0 ? tile_size_ : threads_in_block(); }
  [[nodiscard]] unsigned num_threads() const { return size(); }
  [[nodiscard]] unsigned thread_rank() const { return rank_in_block() % size(); }

  void sync() const {
    if (tile_size_ > 0) return __syncwarp(lanes());
    __syncthreads();
  }

 protected:
  friend thread_group tiled_partition(const thread_group& parent, unsigned size);
  explicit thread_group(unsigned tile_size) : tile_size_(tile_size) {}

  static unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  [[nodiscard]] unsigned first_lane() const { return rank_in_block() % 32 / size() * size(); }
  [[nodiscard]] unsigned lanes() const { return 0xffffffffU >> (32 - size()) << first_lane(); }

 private:
  unsigned tile_size_;  // zero for the whole block
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(0) {}
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

template <unsigned Size, typename Parent = void>
class thread_block_tile : public thread_group {
  static_assert(Size > 0 && Size <= 32 && (Size & (Size - 1)) == 0,
                "the simulator's thread_block_tile holds a power of two up to 32 threads");

 public:
  explicit thread_block_tile(const thread_group& parent)
      : thread_group(Size),
        index_(parent.thread_rank() / Size),
        count_((parent.size() + Size - 1) / Size) {}

  template <typename OtherParent>
  thread_block_tile(const thread_block_tile<Size, OtherParent>& other)
      : thread_group(Size), index_(other.meta_group_rank()), count_(other.meta_group_size()) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
  [[nodiscard]] unsigned meta_group_rank() const { return index_; }
  [[nodiscard]] unsigned meta_group_size() const { return count_; }

  [[nodiscard]] int any(int predicate) const { return __any_sync(lanes(), predicate); }
  [[nodiscard]] int all(int predicate) const { return __all_sync(lanes(), predicate); }
  [[nodiscard]] unsigned ballot(int predicate) const {
    return __ballot_sync(lanes(), predicate) >> first_lane();
  }

#define WARPLADDER_SIM_TILE_SHUFFLE(name)                                           \
  template <typename T>                                                             \
  T name(T value, unsigned lane) const {                                            \
    unsigned words[(sizeof(T) + 3) / 4] = {};                                       \
    memcpy(words, &value, sizeof(T));                                               \
    for (unsigned& word : words) word = __##name##_sync(lanes(), word, lane, Size); \
    memcpy(&value, words, sizeof(T));                                               \
    return value;                                                                   \
  }
  WARPLADDER_SIM_TILE_SHUFFLE(shfl)
  WARPLADDER_SIM_TILE_SHUFFLE(shfl_up)
  WARPLADDER_SIM_TILE_SHUFFLE(shfl_down)
  WARPLADDER_SIM_TILE_SHUFFLE(shfl_xor)
#undef WARPLADDER_SIM_TILE_SHUFFLE

 private:
  unsigned index_;
  unsigned count_;
};

class cluster_group {
 public:
  struct arrival_token {};

  static arrival_token barrier_arrive() {
    __cluster_barrier_arrive();
    return {};
  }
  static void barrier_wait(arrival_token /*token*/ = {}) { __cluster_barrier_wait(); }
  static void sync() { barrier_wait(barrier_arrive()); }

  template <typename T>
  static T* map_shared_rank(T* variable, int rank) {
    return static_cast<T*>(
        __cluster_map_shared_rank(const_cast<std::remove_cv_t<T>*>(variable), rank));
  }

  static unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static dim3 dim_blocks() { return __clusterDim(); }
  static unsigned num_threads() { return num_blocks() * thread_block().size(); }
  static unsigned size() { return num_threads(); }
  static unsigned thread_rank() {
    return block_rank() * thread_block().size() + thread_block().thread_rank();
  }
};

inline cluster_group this_cluster() { return {}; }
inline void sync(const cluster_group& /*group*/) { cluster_group::sync(); }
inline thread_block this_thread_block() { return {}; }
inline void sync(const thread_group& group) { group.sync(); }

inline thread_group tiled_partition(const thread_group& /*parent*/, unsigned size) {
  return thread_group(size);
}

template <unsigned Size, typename Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}

}  // namespace cooperative_groups
