// Copies that the threads of a group share.
#pragma once

#include "../cooperative_groups.h"
#include "../cuda_pipeline.h"
#include "../warpladder_sim/aligned_size.h"

namespace cooperative_groups {

template <typename Group, typename T, typename Size>
void memcpy_async(const Group& group, T* to, const T* from, const Size& bytes) {
  using namespace warpladder_sim;
  copy_together<kCopyAlignment<T, Size>>(group.thread_rank(), group.size(), to, from, bytes);
  commit_copies();
}

/// These sizes are in elements.
template <typename Group, typename T, typename Room, typename Count>
void memcpy_async(const Group& group, T* to, const Room& room, const T* from, const Count& count) {
  using namespace warpladder_sim;
  const std::size_t elements =
      std::size_t(room) < std::size_t(count) ? std::size_t(room) : std::size_t(count);
  copy_together<kCopyAlignment<T, Count>>(group.thread_rank(), group.size(), to, from,
                                          elements * sizeof(T));
  commit_copies();
}

template <unsigned Newest, typename Group>
void wait_prior(const Group& group) {
  warpladder_sim::wait_for_copies(Newest);
  group.sync();
}

template <typename Group>
void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups
