#pragma once

#include "layout.h"

// Each type has the alignment that it has on the GPU, which decides how wide its accesses are.
#define WARPLADDER_SIM_VECTORS(name, T)                                                       \
  struct name##1 { T x; };                                                                    \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                          \
  struct name##3 { T x, y, z; };                                                              \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };               \
  template <>                                                                                 \
  inline constexpr const char* warpladder_sim::kLayout<name##2> = warpladder_sim::kLayout<T>; \
  template <>                                                                                 \
  inline constexpr const char* warpladder_sim::kLayout<name##4> = warpladder_sim::kLayout<T>; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                       \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                               \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                       \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

WARPLADDER_SIM_VECTORS(char, signed char)
WARPLADDER_SIM_VECTORS(uchar, unsigned char)
WARPLADDER_SIM_VECTORS(short, short)
WARPLADDER_SIM_VECTORS(ushort, unsigned short)
WARPLADDER_SIM_VECTORS(int, int)
WARPLADDER_SIM_VECTORS(uint, unsigned)
WARPLADDER_SIM_VECTORS(long, long)
WARPLADDER_SIM_VECTORS(ulong, unsigned long)
WARPLADDER_SIM_VECTORS(longlong, long long)
WARPLADDER_SIM_VECTORS(ulonglong, unsigned long long)
WARPLADDER_SIM_VECTORS(float, float)
WARPLADDER_SIM_VECTORS(double, double)
#undef WARPLADDER_SIM_VECTORS

struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};
