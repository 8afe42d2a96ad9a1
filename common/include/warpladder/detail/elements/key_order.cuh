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

/// A key travels as its bits. Its rank is an unsigned number that rises with it.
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

  /// Where the order descends, it falls.
  [[nodiscard]] __device__ Bits rank_of(Bits bits) const {
    if constexpr (kIsFloat) {
      const Bits size = bits & (kSign - 1);
      const Bits rank = bits == size ? kInfinity + size : kInfinity - size;
      bits = size > kInfinity ? kLargest : rank;
    } else if constexpr (std::is_same_v<Key, bool>) {
      bits = bits != 0 ? 1 : 0;  // other programs write any byte for true
    } else if constexpr (std::is_signed_v<Key>) {
      bits ^= kSign;
    }
    return bits ^ (descending ? kLargest : Bits{});
  }

  /// A key that none comes after.
  [[nodiscard]] __device__ Bits last() const {
    if constexpr (kIsFloat) return descending ? kSign | kInfinity : kLargest;
    return (descending ? Bits{} : kLargest) ^ (std::is_signed_v<Key> ? kSign : Bits{});
  }

  [[nodiscard]] __device__ unsigned digit_of(Bits bits, unsigned pass) const {
    return static_cast<unsigned>(rank_of(bits) >> 8 * pass) & 255;
  }
};

}  // namespace warpladder::detail
