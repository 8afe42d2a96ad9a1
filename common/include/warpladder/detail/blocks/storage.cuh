// Arrays of any trivially copyable type, even one with a constructor, or with no default one.
#pragma once

#include <cuda_runtime.h>

#include <cstring>
#include <type_traits>
#include <utility>

namespace warpladder::detail {

/// In registers, as long as every index is known when compiling.
template <typename T, unsigned Size>
struct Array {
  T items[Size];

  __device__ T& operator[](unsigned index) { return items[index]; }
  __device__ const T& operator[](unsigned index) const { return items[index]; }
};

template <typename Make, unsigned... Indices>
__device__ auto array_of(Make make, std::integer_sequence<unsigned, Indices...> /*indices*/) {
  return Array<decltype(make(0U)), sizeof...(Indices)>{{make(Indices)...}};
}

/// `make(0)`, `make(1)` and so on.
template <unsigned Size, typename Make>
__device__ auto array_of(Make make) {
  return array_of(make, std::make_integer_sequence<unsigned, Size>{});
}

template <unsigned Size, typename T>
__device__ Array<T, Size> filled(const T& value) {
  return array_of<Size>([&](unsigned /*index*/) { return value; });
}

/// To be declared __shared__, which a type with a constructor cannot be.
template <typename T, unsigned Size, std::size_t Alignment = alignof(T)>
struct alignas(alignof(T) > Alignment ? alignof(T) : Alignment) SharedArray {
  unsigned char bytes[sizeof(T) * Size];

  __device__ T& operator[](unsigned index) { return reinterpret_cast<T*>(bytes)[index]; }
};

/// The same word, but the compiler cannot tell. It then works from it again, and does not keep in
/// registers all that it had worked out from it before.
__device__ inline unsigned compiler_barrier(unsigned word) {
#ifdef __NVCC__
  asm volatile("" : "+r"(word));
#endif
  return word;
}

/// The first bytes of `from`, as a `To`.
template <typename To, typename From>
__device__ To from_bits(const From& from) {
  static_assert(std::is_trivially_copyable_v<To>, "the type must be trivially copyable");
  static_assert(sizeof(To) <= sizeof(From));
  union Uninitialised {
    To value;
    __device__ Uninitialised() {}
  } to;
  memcpy(static_cast<void*>(&to.value), &from, sizeof(To));
  return to.value;
}

}  // namespace warpladder::detail
