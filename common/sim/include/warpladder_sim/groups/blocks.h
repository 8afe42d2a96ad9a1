// The groups that are made of whole blocks.
#pragma once

#include "group.h"

namespace cooperative_groups {

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(0) {}
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

/// Only tiles of more than a warp use it.
template <unsigned MostThreads = 1024>
struct block_tile_memory {};

inline thread_block this_thread_block() { return {}; }
template <unsigned MostThreads>
thread_block this_thread_block(block_tile_memory<MostThreads>& /*scratch*/) {
  return {};
}

class grid_group : public thread_group {
 public:
  grid_group() : thread_group(0, true) {}

  static bool is_valid() { return true; }
  static unsigned long long num_blocks() { return blocks_in_grid(); }
  static unsigned long long block_rank() { return rank_of_block(); }
  static unsigned long long num_threads() { return num_blocks() * threads_in_block(); }
  static unsigned long long size() { return num_threads(); }
  static unsigned long long thread_rank() {
    return block_rank() * threads_in_block() + rank_in_block();
  }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
};

inline grid_group this_grid() { return {}; }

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

}  // namespace cooperative_groups
