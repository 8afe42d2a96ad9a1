#pragma once

#include <cstddef>

#include "layout.h"
#include "ordering.h"

/// Marks a function that stands for one GPU instruction: nothing inside it is counted, and no
/// other thread runs in the middle of it.
#define WARPLADDER_SIM_OPAQUE __attribute__((no_sanitize("thread"))) inline

namespace warpladder_sim {

enum class Atomic { kLoad, kStore, kUpdate, kExchange, kCompareAndSwap };

/// Checks and counts an atomic access that is about to happen.
void begin_atomic(const void* address, std::size_t bytes, Atomic what, Ordering ordering = {});
/// The thread has learned nothing new and may be waiting: lets the others run.
void poll();

template <typename T>
WARPLADDER_SIM_OPAQUE T finish_update(T* address, T next) {
  const T old = *address;
  *address = next;
  if (next == old) poll();
  return old;
}

}  // namespace warpladder_sim

#define WARPLADDER_SIM_IN_EACH_SCOPE(define, name, ...)                        \
  define(name, kDevice, __VA_ARGS__) define(name##_block, kBlock, __VA_ARGS__) \
      define(name##_system, kDevice, __VA_ARGS__)

// `next` is an expression in `old`, the value in memory, and `value`, the argument.
#define WARPLADDER_SIM_UPDATE(name, scope, T, next, what, acquires)                \
  WARPLADDER_SIM_OPAQUE T name(T* address, T value) {                              \
    warpladder_sim_next_layout(address, address, warpladder_sim::kLayout<T>);      \
    warpladder_sim::begin_atomic(address, sizeof(T), warpladder_sim::Atomic::what, \
                                 {warpladder_sim::Scope::scope, acquires});        \
    [[maybe_unused]] const T old = *address;                                       \
    return warpladder_sim::finish_update<T>(address, next);                        \
  }
#define WARPLADDER_SIM_ATOMIC(name, T, next) \
  WARPLADDER_SIM_IN_EACH_SCOPE(WARPLADDER_SIM_UPDATE, name, T, next, kUpdate, false)
#define WARPLADDER_SIM_EXCHANGE(T) \
  WARPLADDER_SIM_IN_EACH_SCOPE(WARPLADDER_SIM_UPDATE, atomicExch, T, value, kExchange, false)
// NVIDIA's own single-pass sum has no fence after a block counts itself in, so counting acquires.
#define WARPLADDER_SIM_COUNTER(name, T, next) \
  WARPLADDER_SIM_IN_EACH_SCOPE(WARPLADDER_SIM_UPDATE, name, T, next, kUpdate, value != 0)

#define WARPLADDER_SIM_ORDERED_ATOMICS(T)                        \
  WARPLADDER_SIM_ATOMIC(atomicMin, T, value < old ? value : old) \
  WARPLADDER_SIM_ATOMIC(atomicMax, T, value > old ? value : old) \
  WARPLADDER_SIM_ATOMIC(atomicAnd, T, (old & value))             \
  WARPLADDER_SIM_ATOMIC(atomicOr, T, old | value)                \
  WARPLADDER_SIM_ATOMIC(atomicXor, T, old ^ value)

#define WARPLADDER_SIM_SWAP(name, scope, T)                                                    \
  WARPLADDER_SIM_OPAQUE T name(T* address, T expected, T value) {                              \
    warpladder_sim_next_layout(address, address, warpladder_sim::kLayout<T>);                  \
    warpladder_sim::begin_atomic(address, sizeof(T), warpladder_sim::Atomic::kCompareAndSwap,  \
                                 {warpladder_sim::Scope::scope});                              \
    return warpladder_sim::finish_update<T>(address, *address == expected ? value : *address); \
  }
#define WARPLADDER_SIM_CAS(T) WARPLADDER_SIM_IN_EACH_SCOPE(WARPLADDER_SIM_SWAP, atomicCAS, T)

#define WARPLADDER_SIM_INTEGER_ATOMICS(T)           \
  WARPLADDER_SIM_COUNTER(atomicAdd, T, old + value) \
  WARPLADDER_SIM_EXCHANGE(T)                        \
  WARPLADDER_SIM_ORDERED_ATOMICS(T)                 \
  WARPLADDER_SIM_CAS(T)

#ifdef __CUDACC__
WARPLADDER_SIM_INTEGER_ATOMICS(int)
WARPLADDER_SIM_INTEGER_ATOMICS(unsigned)
WARPLADDER_SIM_INTEGER_ATOMICS(unsigned long long)
WARPLADDER_SIM_ORDERED_ATOMICS(long long)
WARPLADDER_SIM_CAS(unsigned short)
WARPLADDER_SIM_ATOMIC(atomicAdd, float, old + value)
WARPLADDER_SIM_ATOMIC(atomicAdd, double, old + value)
WARPLADDER_SIM_EXCHANGE(float)
WARPLADDER_SIM_COUNTER(atomicSub, int, old - value)
WARPLADDER_SIM_COUNTER(atomicSub, unsigned, old - value)
WARPLADDER_SIM_COUNTER(atomicInc, unsigned, old >= value ? 0 : old + 1)
WARPLADDER_SIM_COUNTER(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)
#endif
