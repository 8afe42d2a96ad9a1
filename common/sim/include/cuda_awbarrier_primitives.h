// The C functions for a barrier in shared memory.
#pragma once

#include "warpladder_sim/asynchronous.h"

using __mbarrier_t = std::uint64_t;
using __mbarrier_token_t = std::uint64_t;

inline std::uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
inline void __mbarrier_init(__mbarrier_t* barrier, std::uint32_t arrivals) {
  warpladder_sim::mbarrier_init(barrier, arrivals);
}
inline void __mbarrier_inval(__mbarrier_t* barrier) {
  warpladder_sim::mbarrier_invalidate(barrier);
}
inline __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* barrier) {
  return warpladder_sim::mbarrier_arrive(barrier);
}
inline __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* barrier) {
  warpladder_sim::mbarrier_drop(barrier);
  return warpladder_sim::mbarrier_arrive(barrier);
}
inline std::uint32_t __mbarrier_token_pending_count(__mbarrier_token_t token) {
  return token >> 32;
}
inline bool __mbarrier_test_wait(__mbarrier_t* barrier, __mbarrier_token_t token) {
  return warpladder_sim::mbarrier_test(barrier, token);
}
inline bool __mbarrier_test_wait_parity(__mbarrier_t* barrier, bool parity) {
  return warpladder_sim::mbarrier_test(barrier, parity);
}
inline bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, std::uint32_t) {
  return warpladder_sim::mbarrier_test(barrier, token);
}
inline bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, std::uint32_t) {
  return warpladder_sim::mbarrier_test(barrier, parity);
}
