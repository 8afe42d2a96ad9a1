// Instructions on each of a word's four bytes, or its two halves.
#pragma once

#include <cstdint>
#include <limits>

#define WARPLADDER_SIM_PACKED(name, Part, result)                             \
  WARPLADDER_SIM_OPAQUE unsigned name(unsigned left, unsigned right) {        \
    [[maybe_unused]] constexpr int kLeast = std::numeric_limits<Part>::min(); \
    [[maybe_unused]] constexpr int kMost = std::numeric_limits<Part>::max();  \
    unsigned all = 0;                                                         \
    for (unsigned bit = 0; bit < 32; bit += 8 * sizeof(Part)) {               \
      const int a = static_cast<Part>(left >> bit);                           \
      const int b = static_cast<Part>(right >> bit);                          \
      all |= (static_cast<unsigned>(result) & (kMost - kLeast)) << bit;       \
    }                                                                         \
    return all;                                                               \
  }
#define WARPLADDER_SIM_SATURATED(value) \
  ((value) < kLeast ? kLeast : (value) > kMost ? kMost : (value))
#define WARPLADDER_SIM_COMPARISON(name, Part, test)          \
  WARPLADDER_SIM_PACKED(__vcmp##name, Part, (test) ? -1 : 0) \
  WARPLADDER_SIM_PACKED(__vset##name, Part, (test) ? 1 : 0)
#define WARPLADDER_SIM_WITH_SIGN(kind, Part)                           \
  WARPLADDER_SIM_PACKED(__vmin##kind, Part, a < b ? a : b)             \
  WARPLADDER_SIM_PACKED(__vmax##kind, Part, a > b ? a : b)             \
  WARPLADDER_SIM_PACKED(__vabsdiff##kind, Part, a > b ? a - b : b - a) \
  WARPLADDER_SIM_COMPARISON(lt##kind, Part, a < b)                     \
  WARPLADDER_SIM_COMPARISON(le##kind, Part, a <= b)                    \
  WARPLADDER_SIM_COMPARISON(gt##kind, Part, a > b)                     \
  WARPLADDER_SIM_COMPARISON(ge##kind, Part, a >= b)
#define WARPLADDER_SIM_PARTS(parts, Unsigned, Signed)                               \
  WARPLADDER_SIM_PACKED(__vadd##parts, Unsigned, a + b)                             \
  WARPLADDER_SIM_PACKED(__vsub##parts, Unsigned, a - b)                             \
  WARPLADDER_SIM_PACKED(__vaddus##parts, Unsigned, WARPLADDER_SIM_SATURATED(a + b)) \
  WARPLADDER_SIM_PACKED(__vsubus##parts, Unsigned, WARPLADDER_SIM_SATURATED(a - b)) \
  WARPLADDER_SIM_PACKED(__vaddss##parts, Signed, WARPLADDER_SIM_SATURATED(a + b))   \
  WARPLADDER_SIM_PACKED(__vsubss##parts, Signed, WARPLADDER_SIM_SATURATED(a - b))   \
  WARPLADDER_SIM_COMPARISON(eq##parts, Unsigned, a == b)                            \
  WARPLADDER_SIM_COMPARISON(ne##parts, Unsigned, a != b)                            \
  WARPLADDER_SIM_WITH_SIGN(u##parts, Unsigned)                                      \
  WARPLADDER_SIM_WITH_SIGN(s##parts, Signed)

WARPLADDER_SIM_PARTS(4, std::uint8_t, std::int8_t)
WARPLADDER_SIM_PARTS(2, std::uint16_t, std::int16_t)
