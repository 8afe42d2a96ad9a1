#include "shadow/overflow.hpp"

#include <cmath>
#include <tuple>

#include "scheduling/thread.hpp"
#include "shadow/numbering.hpp"

namespace warpladder_sim {
namespace {

constexpr double kWrap = 0x1p32;
/// An odd factor this large is a hash's. Sizes and pitches that large are nearly always even.
constexpr std::int64_t kLeastHashFactor = 1 << 24;
/// A longer shift to the right picks a hash's top bits. A shorter one divides an index.
constexpr std::int64_t kLongestDividingShift = 8;

struct Overflow {
  Site site;
  const char* expression = nullptr;
  bool fits_unsigned = false;

  [[nodiscard]] auto key() const { return std::tuple(site.key(), fits_unsigned); }
};

double excess_of(Shadow shadow) {
  if (shadow.kind != Shadow::kOverflowed) return 0;
  return __builtin_bit_cast(float, static_cast<std::uint32_t>(shadow.detail));
}

Shadow with_excess(Shadow shadow, double excess) {
  shadow.detail = __builtin_bit_cast(std::uint32_t, static_cast<float>(excess));
  return excess == 0 ? Shadow{} : shadow;
}

bool fits_in_32_bits(double value) { return value >= -kWrap / 2 && value < kWrap; }

struct Operand {
  Operand(std::int64_t bits, Shadow its_shadow, bool is_unsigned)
      : value(static_cast<double>(bits)),
        shadow(its_shadow),
        has_overflowed(shadow.kind == Shadow::kOverflowed),
        excess(!has_overflowed && is_unsigned && bits < 0 ? kWrap : excess_of(shadow)),
        // The compiled code does not say whether it is negative, or above 2^31 and unsigned.
        may_be_meant(has_overflowed ? shadow.may_be_meant != 0 : bits < 0) {}

  [[nodiscard]] double truth() const { return value + excess; }

  double value;
  Shadow shadow;
  bool has_overflowed;
  double excess;
  bool may_be_meant;
};

struct Outcome {
  double value = 0;  ///< taken as signed
  double excess = 0;
  bool may_be_meant = false;
};

/// `exact` is what the operands' own bits give, in as many bits as that takes.
Outcome wrapped(__int128_t exact, std::size_t bytes, double inherited, bool may_be_meant) {
  if (bytes != 4) return {static_cast<double>(exact), inherited, may_be_meant};
  const auto value = static_cast<std::int32_t>(exact);
  return {static_cast<double>(value), inherited + static_cast<double>(exact - value), may_be_meant};
}

Outcome quotient(const IntegerOperation& operation, const Operand& left, double divisor,
                 bool is_unsigned) {
  if (!left.has_overflowed || left.may_be_meant || divisor <= 1) return {};
  const bool wraps = is_unsigned && left.value < 0;
  const double dividend =
      left.value + (wraps ? std::ldexp(1, 8 * static_cast<int>(operation.bytes)) : 0);
  const double value = std::trunc(dividend / divisor);
  return {value, std::trunc(left.truth() / divisor) - value, true};
}

bool is_hash_factor(std::int64_t factor) {
  return factor % 2 != 0 && (factor >= kLeastHashFactor || factor <= -kLeastHashFactor);
}

Outcome outcome_of(const IntegerOperation& operation, const Operand& left, const Operand& right) {
  const __int128_t first = operation.left;
  const std::int64_t second = operation.right;
  const std::size_t bytes = operation.bytes;
  const double power = std::ldexp(1, static_cast<int>(second & 63));
  switch (operation.what) {
    case Operator::kAdd:
      return wrapped(first + second, bytes, left.excess + right.excess, false);
    case Operator::kSubtract:  // which is how a remainder is taken without `%`
      return wrapped(first - second, bytes, left.excess - right.excess, true);
    case Operator::kMultiply:
      return wrapped(first * second, bytes, left.excess * right.truth() + right.excess * left.value,
                     is_hash_factor(operation.left) || is_hash_factor(second));
    case Operator::kShiftLeft:  // which may drop flags from the top
      return wrapped(first * (__int128_t{1} << (second & 63)), bytes, left.excess * power, true);
    case Operator::kDivideSigned:
    case Operator::kDivideUnsigned:
      return quotient(operation, left, right.value, operation.what == Operator::kDivideUnsigned);
    case Operator::kShiftSigned:
    case Operator::kShiftUnsigned:
      if (second > kLongestDividingShift) return {};
      return quotient(operation, left, power, operation.what == Operator::kShiftUnsigned);
    case Operator::kExtendSigned:
      return {left.value, left.excess};
    case Operator::kExtendUnsigned:
      if (!left.has_overflowed || left.value >= 0) return {left.value, excess_of(left.shadow)};
      return {left.value + kWrap, left.excess - kWrap};
    case Operator::kTruncate:  // which may unpack an index from a key
      return bytes == 8 && second == 4 ? wrapped(first, 4, left.excess, true) : Outcome{};
    default:
      return {};
  }
}

}  // namespace

Shadow overflowed_result(const IntegerOperation& operation, Shadow left_shadow, Shadow right_shadow,
                         Site site) {
  const Operand left(operation.left, left_shadow, operation.text[0] == 'u');
  const Operand right(operation.right, right_shadow, operation.text[1] == 'u');
  const bool may_be_meant = left.may_be_meant || right.may_be_meant;
  // As in `hash - hash / size * size`.
  if (left.has_overflowed && right.has_overflowed && may_be_meant) return {};
  const Outcome outcome = outcome_of(operation, left, right);
  if (outcome.excess == 0) return {};

  // To blame is the operation that first passed 2^32, or else the one that first passed 2^31.
  const Operand& earlier = left.has_overflowed ? left : right;
  const bool fits = fits_in_32_bits(outcome.value + outcome.excess);
  const bool inherits =
      earlier.has_overflowed && (fits || operation.bytes == 8 || !fits_in_32_bits(earlier.truth()));
  const std::uint32_t id = inherits
                               ? earlier.shadow.id
                               : Numbering<Overflow>::number_of({site, operation.text + 2, fits});
  Shadow result = make_shadow(Shadow::kOverflowed, id, 0);
  result.may_be_meant = may_be_meant || outcome.may_be_meant ? 1 : 0;
  return with_excess(result, outcome.excess);
}

Shadow overflowed_address(Shadow base, Shadow index, std::size_t stride) {
  Shadow result = index.kind == Shadow::kOverflowed ? index : base;
  result.may_be_meant |= base.may_be_meant;
  return with_excess(result, excess_of(base) + excess_of(index) * static_cast<double>(stride));
}

void check_overflowed(Thread& thread, const Access& access, Shadow address) {
  const double excess = excess_of(address);
  const bool is_near = std::abs(excess) < 0x1p48;
  const std::uintptr_t aim = access.address + (is_near ? static_cast<std::intptr_t>(excess) : 0);
  const Region* aimed_at = is_near ? memory_map().find(aim, 1) : nullptr;
  const Region* reached = memory_map().find(access.address, access.bytes);
  // A hash's true value is far outside its table, while an index's is inside its array.
  if (address.may_be_meant &&
      (aimed_at == nullptr || (reached != nullptr && reached != aimed_at))) {
    return;
  }

  const Overflow overflow = Numbering<Overflow>::record_of(address.id);
  Finding finding{&kIndexOverflow, locate(access.site), "", {thread.name()}};
  std::string cause = "`" + std::string(overflow.expression) + "`";
  if (!(locate(overflow.site) == finding.location)) {
    finding.other = locate(overflow.site);
    cause += " at " + name_line(overflow.site, access.site);
  }
  finding.message = who_does(access, thread.name()) + " at an index that has overflowed: " + cause +
                    " does not fit in " +
                    (overflow.fits_unsigned ? "a signed 32-bit integer" : "32 bits");
  if (aimed_at != nullptr && std::fmod(excess, kWrap) == 0) {  // or else `aim` is only close
    finding.message += ", so it leads to " + aimed_at->describe_byte(access.address) +
                       ", and not to byte " + std::to_string(aim - aimed_at->base);
  }
  thread.stop(std::move(finding));
}

}  // namespace warpladder_sim
