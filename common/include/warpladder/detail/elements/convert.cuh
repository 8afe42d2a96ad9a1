// From one element type to another, and the NaN rule.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <type_traits>
#include <warpladder/sum_of.hpp>

namespace warpladder::detail {

/// Names `Half` in a call's arguments. The toolkit's conversions are then looked up where the call
/// is used, by which time a program that has such elements has included their header.
template <typename Half, typename Number>
struct BoundFor {
  Number number;
  __host__ __device__ operator Number() const { return number; }
};

/// A static_cast that also works where a framework has switched off the half types' own
/// conversions. It rounds once.
template <typename To, typename From>
__host__ __device__ To convert(const From& from) {
  if constexpr (std::is_arithmetic_v<To> && std::is_same_v<From, __half>) {
    return static_cast<To>(__half2float(from));
  } else if constexpr (std::is_arithmetic_v<To> && std::is_same_v<From, __nv_bfloat16>) {
    return static_cast<To>(__bfloat162float(from));
  } else if constexpr (!kIsHalf<To> || !std::is_arithmetic_v<From>) {
    return static_cast<To>(from);
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, __half>) {
    return __float2half_rn(BoundFor<To, float>{from});
  } else if constexpr (std::is_same_v<From, float>) {
    return __float2bfloat16_rn(BoundFor<To, float>{from});
  } else if constexpr (std::is_same_v<To, __half>) {
    return __double2half(BoundFor<To, double>{static_cast<double>(from)});
  } else {
    return __double2bfloat16(BoundFor<To, double>{static_cast<double>(from)});
  }
}

template <typename T>
__host__ __device__ AccumulatorOf<T> widen(const T& element) {
  return convert<AccumulatorOf<T>>(element);
}

template <typename T>
__host__ __device__ bool is_nan([[maybe_unused]] const T& element) {
  if constexpr (std::is_floating_point_v<AccumulatorOf<T>>) {
    return std::isnan(widen(element));
  } else {
    return false;
  }
}

}  // namespace warpladder::detail
