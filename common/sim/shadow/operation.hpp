#pragma once

#include <cstddef>
#include <cstdint>

namespace warpladder_sim {

/// The integer operations that have rules of their own. The order is that of `_OPERATORS` in
/// python/warpladder/_sim/hooks/shadows/values.py.
enum class Operator : std::uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kShiftLeft,
  kDivideSigned,
  kDivideUnsigned,
  kShiftSigned,
  kShiftUnsigned,
  kAnd,
  kOr,
  kExtendSigned,  ///< for these three, the right operand is the result's size in bytes
  kExtendUnsigned,
  kTruncate,
};

struct IntegerOperation {
  Operator what;
  std::size_t bytes;  ///< of the left operand
  std::int64_t left;  ///< both are taken as signed
  std::int64_t right;
  /// A letter for each operand, `u` if it is known to be unsigned; then the expression, if any.
  const char* text;
};

}  // namespace warpladder_sim
