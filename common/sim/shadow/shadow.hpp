// What may be wrong with a value, or what bounds it. Every value in device code has a shadow;
// python/warpladder/_sim/hooks/shadows/ adds the code that carries it along.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpladder_sim {

struct Thread;

/// All zero for nearly every value.
struct Shadow {
  enum Kind : std::uint8_t {
    kNone,
    /// A pointer into a local variable. The other bits are a Bounds.
    kLocal,
    /// An integer or pointer that the overflow `id` has changed. `detail` is a float: how much must
    /// be added to give the true value, with the integer taken as signed.
    kOverflowed,
    /// Part of the local variable `id` that nothing has set or read. It is only found in memory.
    kUnread,
    /// It comes from `id`, a read of a variable that was not set. `detail` marks its unset bytes.
    kUnset,
  };

  std::uint64_t detail : 32;
  std::uint64_t id : 27;
  std::uint64_t is_computed : 1;   ///< of an unset value: it is more than a copy
  std::uint64_t may_be_meant : 1;  ///< of an overflow: right code wraps round in this way too
  std::uint64_t kind : 3;

  [[nodiscard]] bool lacks_value() const { return kind >= kUnread; }
};

inline std::uint64_t shadow_bits(Shadow shadow) {
  return __builtin_bit_cast(std::uint64_t, shadow);
}
inline Shadow shadow_from(std::uint64_t bits) { return __builtin_bit_cast(Shadow, bits); }

/// The shadow of a pointer into a local variable, which takes less than a megabyte.
struct Bounds {
  std::uint64_t start : 20;  ///< how far below the stack's top
  std::uint64_t bytes : 20;
  std::uint64_t id : 20;
  std::uint64_t was_left : 1;  ///< a pointer that lay outside it has been stored in memory
  std::uint64_t kind : 3;
};

inline Bounds bounds_from(std::uint64_t bits) { return __builtin_bit_cast(Bounds, bits); }
inline std::uint64_t shadow_bits(Bounds bounds) {
  return __builtin_bit_cast(std::uint64_t, bounds);
}

inline Shadow make_shadow(Shadow::Kind kind, std::uint32_t id, std::uint32_t detail) {
  return {detail, id, 0, 0, kind};
}

/// The most bytes that a shadow can tell apart.
inline constexpr std::size_t kWidestShadowed = 32;

inline std::uint32_t first_bytes(std::size_t count) {
  return count >= kWidestShadowed ? ~0U : (1U << count) - 1;
}

}  // namespace warpladder_sim
