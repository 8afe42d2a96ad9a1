// Loads with cache hints, and integer and bit intrinsics.
#pragma once

#include <cstdint>
#include <type_traits>

#include "atomics.h"
#include "builtins.h"

#ifdef __CUDACC__

// There is no cache here, so a hint changes no count. Those that get past L1 are how blocks talk
// to each other, so they are taken as volatile.
#define WARPLADDER_SIM_LOAD(name, before) \
  template <typename T>                   \
  T name(const T* address) {              \
    before;                               \
    return *address;                      \
  }
WARPLADDER_SIM_LOAD(__ldg, )
WARPLADDER_SIM_LOAD(__ldca, )
WARPLADDER_SIM_LOAD(__ldcs, )
WARPLADDER_SIM_LOAD(__ldlu, )
WARPLADDER_SIM_LOAD(__ldcg, (warpladder_sim::poll(), warpladder_sim::bypass_cache(address)))
WARPLADDER_SIM_LOAD(__ldcv, (warpladder_sim::poll(), warpladder_sim::bypass_cache(address)))

#define WARPLADDER_SIM_STORE(name, before)             \
  template <typename T>                                \
  void name(T* address, std::common_type_t<T> value) { \
    before;                                            \
    *address = value;                                  \
  }
WARPLADDER_SIM_STORE(__stwb, )
WARPLADDER_SIM_STORE(__stcg, warpladder_sim::bypass_cache(address))
WARPLADDER_SIM_STORE(__stcs, )
WARPLADDER_SIM_STORE(__stwt, warpladder_sim::bypass_cache(address))

#define WARPLADDER_SIM_BIT_CAST(name, To, From)                                       \
  WARPLADDER_SIM_OPAQUE To name(From value) {                                         \
    warpladder_sim_reinterpret(&value, sizeof(value), warpladder_sim::kLayout<From>); \
    return __builtin_bit_cast(To, value);                                             \
  }
WARPLADDER_SIM_BIT_CAST(__float_as_int, int, float)
WARPLADDER_SIM_BIT_CAST(__float_as_uint, unsigned, float)
WARPLADDER_SIM_BIT_CAST(__int_as_float, float, int)
WARPLADDER_SIM_BIT_CAST(__uint_as_float, float, unsigned)
WARPLADDER_SIM_BIT_CAST(__double_as_longlong, long long, double)
WARPLADDER_SIM_BIT_CAST(__longlong_as_double, double, long long)

template <typename T>
unsigned __match_all_sync(unsigned mask, T value, int* all_same) {
  *all_same = __match_any_sync(mask, value) == mask;
  return *all_same != 0 ? mask : 0;
}

inline int __double2loint(double value) { return static_cast<int>(__double_as_longlong(value)); }
inline int __double2hiint(double value) {
  return static_cast<int>(__double_as_longlong(value) >> 32);
}
inline double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(
      double, std::uint64_t{static_cast<unsigned>(high)} << 32 | static_cast<unsigned>(low));
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
WARPLADDER_SIM_OPAQUE int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
WARPLADDER_SIM_OPAQUE int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
inline unsigned __brev(unsigned bits) { return __builtin_bitreverse32(bits); }
inline unsigned long long __brevll(unsigned long long bits) { return __builtin_bitreverse64(bits); }

inline int __mulhi(int left, int right) {
  return static_cast<int>(std::int64_t{left} * right >> 32);
}
inline unsigned __umulhi(unsigned left, unsigned right) {
  return std::uint64_t{left} * right >> 32;
}
inline unsigned long long __umul64hi(unsigned long long left, unsigned long long right) {
  return static_cast<__uint128_t>(left) * right >> 64;
}
inline unsigned __umul24(unsigned left, unsigned right) {
  return (left & 0xffffffU) * (right & 0xffffffU);
}
inline int __mul24(int left, int right) {
  return static_cast<int>(std::int64_t{left << 8 >> 8} * (right << 8 >> 8));
}
WARPLADDER_SIM_OPAQUE unsigned __sad(int left, int right, unsigned sum) {
  return sum + (left > right ? left - right : right - left);
}
WARPLADDER_SIM_OPAQUE unsigned __usad(unsigned left, unsigned right, unsigned sum) {
  return sum + (left > right ? left - right : right - left);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) >> (shift & 31);
}

WARPLADDER_SIM_OPAQUE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    result |= (bytes >> 8 * (selector >> 4 * byte & 7) & 0xff) << 8 * byte;
  }
  return result;
}

#include "packed.h"

#define WARPLADDER_SIM_DP4A(T, Byte)                                           \
  WARPLADDER_SIM_OPAQUE T __dp4a(T left, T right, T sum) {                     \
    for (int bit = 0; bit < 32; bit += 8) {                                    \
      sum += static_cast<Byte>(left >> bit) * static_cast<Byte>(right >> bit); \
    }                                                                          \
    return sum;                                                                \
  }
WARPLADDER_SIM_DP4A(unsigned, std::uint8_t)
WARPLADDER_SIM_DP4A(int, std::int8_t)

#endif
