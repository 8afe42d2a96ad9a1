// Shuffles and atomics of halves and pairs. The loads and stores with cache hints take any type.
#pragma once

#include "../atomics.h"
#include "../builtins.h"
#include "types.h"

#ifdef __CUDACC__

namespace warpladder_sim {

/// `Bits` is the unsigned integer of T's size. Memory is touched only as that, in opaque code: T's
/// own copies would be counted beside the atomic.
template <typename Bits, typename Raw, typename T>
WARPLADDER_SIM_OPAQUE T add_atomically(T* address, T value) {
  warpladder_sim_next_layout(address, address, kLayout<T>);
  begin_atomic(address, sizeof(T), Atomic::kUpdate);
  Bits* const bits = reinterpret_cast<Bits*>(address);
  const T old = __builtin_bit_cast(Raw, *bits);
  const Raw next = old + value;
  finish_update(bits, __builtin_bit_cast(Bits, next));
  return old;
}

}  // namespace warpladder_sim

#define WARPLADDER_SIM_HALF_SHUFFLE(T, Bits, name, Lane)                                \
  inline T name(unsigned mask, T value, Lane lane, int width = warpSize) {              \
    const T##_raw raw = value;                                                          \
    warpladder_sim_reinterpret(&raw, sizeof(T), warpladder_sim::kLayout<T>);            \
    const Bits bits = name(mask, unsigned{__builtin_bit_cast(Bits, raw)}, lane, width); \
    return __builtin_bit_cast(T##_raw, bits);                                           \
  }

#define WARPLADDER_SIM_HALF_COMMUNICATION(T, Bits)                        \
  WARPLADDER_SIM_HALF_SHUFFLE(T, Bits, __shfl_sync, int)                  \
  WARPLADDER_SIM_HALF_SHUFFLE(T, Bits, __shfl_up_sync, unsigned)          \
  WARPLADDER_SIM_HALF_SHUFFLE(T, Bits, __shfl_down_sync, unsigned)        \
  WARPLADDER_SIM_HALF_SHUFFLE(T, Bits, __shfl_xor_sync, int)              \
  inline T atomicAdd(T* address, T value) {                               \
    return warpladder_sim::add_atomically<Bits, T##_raw>(address, value); \
  }

#else
#define WARPLADDER_SIM_HALF_COMMUNICATION(T, Bits)
#endif
