// Neighbouring elements that one instruction loads or stores.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <warpladder/detail/blocks/storage.cuh>
#include <warpladder/detail/elements/convert.cuh>
#include <warpladder/detail/elements/numbers.hpp>

namespace warpladder::detail {

inline constexpr std::size_t kVectorBytes = 16;

/// How many elements fill a vector exactly; one, if no number does.
template <typename T>
inline constexpr unsigned kFullWidth = kVectorBytes % sizeof(T) == 0 ? kVectorBytes / sizeof(T) : 1;

/// The alignment at which `Width` elements move in the fewest instructions.
template <typename T, unsigned Width>
inline constexpr std::size_t kBestAlignment = (sizeof(T) * Width) & (0 - sizeof(T) * Width);

/// A vector as it waits in registers. It stays in words until it is used: the compiler would
/// otherwise give each byte a register of its own. Its address must be a multiple of `kAlignment`.
template <typename T, unsigned Width, std::size_t Alignment = alignof(T) * Width>
struct alignas(lesser(Alignment, kVectorBytes)) Vector {
  static_assert(std::is_trivially_copyable_v<T>, "the elements must be trivially copyable");
  static constexpr std::size_t kAlignment = lesser(Alignment, kVectorBytes);
  using Word = std::conditional_t<kAlignment >= 4, std::uint32_t,
                                  std::conditional_t<kAlignment == 2, std::uint16_t, std::uint8_t>>;
  using Items = Array<T, Width>;

  Word words[sizeof(Items) / sizeof(Word)];

  __device__ static Vector load(const T* first) { return *reinterpret_cast<const Vector*>(first); }

  /// For memory that is read only once. L2 drops it first, and so keeps what the kernel writes.
  __device__ static Vector stream(const T* first) {
    if constexpr (kAlignment == 16 && sizeof(words) == 16) {
      return from_bits<Vector>(__ldcs(reinterpret_cast<const uint4*>(first)));
    } else {
      return load(first);
    }
  }

  /// At the ragged end of an array: touches only items `from` up to `end`. The others are zero.
  __device__ static Vector load_part(const T* first, unsigned from, unsigned end) {
    using One = Vector<T, 1>;
    return from_bits<Vector>(array_of<Width>([&](unsigned item) {
      return from <= item && item < end ? One::load(first + item) : One{};
    }));
  }

  __device__ static Vector pack(const Items& items) { return from_bits<Vector>(items); }
  [[nodiscard]] __device__ Items unpack() const { return from_bits<Items>(*this); }

  /// Straight from the word, a bfloat16 takes one instruction; unpacked, the upper one takes two.
  [[nodiscard]] __device__ auto widened(unsigned item) const {
    if constexpr (std::is_same_v<T, __nv_bfloat16> && sizeof(Word) == 4) {
      return __uint_as_float(item % 2 == 0 ? words[item / 2] << 16 : words[item / 2] & 0xffff0000U);
    } else {
      return widen(unpack()[item]);
    }
  }

  __device__ void store(T* first) const {
#ifdef __NVCC__
    // Left to itself, nvcc 13.0 splits the store in four where it follows a branch.
    if constexpr (kAlignment == 16 && sizeof(words) == 16) {
      __stwb(reinterpret_cast<uint4*>(first), from_bits<uint4>(*this));
      return;
    }
#endif
    *reinterpret_cast<Vector*>(first) = *this;
  }

  /// L2 drops it first, and so keeps what has been prefetched.
  __device__ void stream_to(T* first) const {
#ifdef __NVCC__  // Clang has no __stcs
    if constexpr (kAlignment == 16 && sizeof(words) == 16) {
      __stcs(reinterpret_cast<uint4*>(first), from_bits<uint4>(*this));
      return;
    }
#endif
    store(first);
  }

  __device__ void store_part(T* first, unsigned from, unsigned end) const {
    const Items items = unpack();
#pragma unroll
    for (unsigned item = 0; item < Width; ++item) {
      if (from <= item && item < end) first[item] = items[item];
    }
  }

  /// For a vector that is unpacked twice: its elements may take several times the registers.
  __device__ void forget_unpacked() {
#pragma unroll
    for (Word& word : words) word = static_cast<Word>(compiler_barrier(word));
  }
};

/// `Width` elements at the best alignment if `Wide`, and otherwise one, wherever it lies.
template <typename T, unsigned Width, bool Wide>
using VectorOrElement =
    std::conditional_t<Wide, Vector<T, Width, kBestAlignment<T, Width>>, Vector<T, 1>>;

/// Whether a vector can be loaded from here.
template <typename SomeVector>
__host__ __device__ bool is_aligned_for(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % SomeVector::kAlignment == 0;
}

}  // namespace warpladder::detail
