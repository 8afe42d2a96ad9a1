// The order of a sort's keys. As in NumPy, -0 equals 0, and every NaN is larger than any number.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>
#include <warpladder/sum_of.hpp>

namespace warpladder::detail {

template <std::size_t Bytes>
using UnsignedOf = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

/// A key travels as its bits. Its rank is an unsigned number that rises in the sort's order.
template <typename Key>
struct KeyOrder {
  static_assert(kIsNumber<Key> && sizeof(Key) <= 8, "a key is an integer or floating point");
  using Bits = UnsignedOf<sizeof(Key)>;
  static constexpr bool kIsFloat = std::is_floating_point_v<AccumulatorOf<Key>>;
  static constexpr auto kSign = static_cast<Bits>(Bits{1} << (8 * sizeof(Key) - 1));
  static constexpr auto kLargest = static_cast<Bits>(~Bits{});
  static constexpr unsigned kFractionBits = sizeof(Key) == 8              ? 52
                                            : sizeof(Key) == 4            ? 23
                                            : std::is_same_v<Key, __half> ? 10
                                                                          : 7;
  static constexpr auto kInfinity =
      static_cast<Bits>((kSign - 1) >> kFractionBits << kFractionBits);

  bool descending;

  /// A rank is a key's code with these bits turned over. A pass applies them to its 256 bins, which
  /// is cheaper than to every key.
  [[nodiscard]] __device__ Bits flips() const {
    return (descending ? kLargest : Bits{}) ^ (!kIsFloat && std::is_signed_v<Key> ? kSign : Bits{});
  }

  __device__ static Bits code_of(Bits bits) {
    // Other programs write any byte but zero for true.
    if constexpr (std::is_same_v<Key, bool>) return bits != 0 ? kLargest : Bits{};
    if constexpr (!kIsFloat) return bits;
    const Bits size = bits & (kSign - 1);
    const Bits code = bits == size ? kInfinity + size : kInfinity - size;
    return size > kInfinity ? kLargest : code;
  }

  [[nodiscard]] __device__ Bits rank_of(Bits bits) const { return code_of(bits) ^ flips(); }

  /// A key that none comes after.
  [[nodiscard]] __device__ Bits last() const {
    if constexpr (kIsFloat) return descending ? kSign | kInfinity : kLargest;
    return kLargest ^ flips();
  }

  __device__ static unsigned digit_of(Bits bits, unsigned pass) {
    return byte_of(code_of(bits), pass);
  }

  /// The digit whose keys come `index`th.
  [[nodiscard]] __device__ unsigned digit_at(unsigned index, unsigned pass) const {
    return index ^ byte_of(flips(), pass);
  }

 private:
  __device__ static unsigned byte_of(Bits bits, unsigned index) {
    const std::uint64_t wide = bits;
    return __byte_perm(static_cast<unsigned>(sizeof(Bits) == 8 && index >= 4 ? wide >> 32 : wide),
                       0, 0x4440 + index % 4);
  }
};

}  // namespace warpladder::detail
