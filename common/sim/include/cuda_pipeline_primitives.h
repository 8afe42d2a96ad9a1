// The C functions for one thread's asynchronous copies.
#pragma once

#include "cuda_awbarrier_primitives.h"

inline void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes,
                                    std::size_t zeros = 0) {
  warpladder_sim::copy_async(to, from, bytes, zeros);
}
inline void __pipeline_commit() { warpladder_sim::commit_copies(); }
inline void __pipeline_wait_prior(std::size_t newest) { warpladder_sim::wait_for_copies(newest); }
inline void __pipeline_arrive_on(__mbarrier_t* barrier) {
  warpladder_sim::mbarrier_track_copies(barrier);
}
