// A 16-bit float and a pair of them, in either format.
//
// This folder's code is compiled with the hooks, like the user's, so that it counts as the load or
// store that it makes. It must therefore touch each operand once, and hold no `if`, `?:` or `&&`.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "../layout.h"
#include "rounding.h"

// The operators that follow from the four binary ones and `one()`.
#define WARPLADDER_SIM_COMPOUND(symbol)                               \
  friend Self& operator symbol## = (Self & left, const Self& right) { \
    return left = left symbol right;                                  \
  }
#define WARPLADDER_SIM_STEP(twice, symbol)                                        \
  friend Self& operator twice(Self& value) { return value = value symbol one(); } \
  friend Self operator twice(Self& value, int) {                                  \
    const Self before = value;                                                    \
    value = before symbol one();                                                  \
    return before;                                                                \
  }
#define WARPLADDER_SIM_DERIVED_OPERATORS                     \
  friend Self operator+(const Self& value) { return value; } \
  WARPLADDER_SIM_COMPOUND(+)                                 \
  WARPLADDER_SIM_COMPOUND(-)                                 \
  WARPLADDER_SIM_COMPOUND(*)                                 \
  WARPLADDER_SIM_COMPOUND(/)                                 \
  WARPLADDER_SIM_STEP(++, +)                                 \
  WARPLADDER_SIM_STEP(--, -)

namespace warpladder_sim {

template <typename Integer>
Integer to_integer(float value, Rounding rounding) {
  using Limits = std::numeric_limits<Integer>;
  return static_cast<Integer>(round_to_integer(value, rounding, Limits::digits, Limits::is_signed));
}

/// A double that rounds to 16 bits as `value` does.
template <typename T>
double to_roundable(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return value;
  } else {
    return to_odd(std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>{value});
  }
}

/// The conversions are listed one by one, as the toolkit's are, so that what is ambiguous for nvcc,
/// such as a half plus a float, is ambiguous here.
template <typename Self, typename Raw, HalfFormat Format>
class Half {
 public:
  Half() = default;
  constexpr Half(const Raw& raw) : bits_(raw.x) {}
  template <typename Other, typename OtherRaw, HalfFormat OtherFormat>
  explicit Half(const Half<Other, OtherRaw, OtherFormat>& other) : Half(other.operator float()) {}

  operator Raw() const { return {bits_}; }
  operator Raw() const volatile { return {bits_}; }
  operator float() const { return decode(Format, bits_); }
  constexpr operator bool() const { return (bits_ & 0x7fff) != 0; }

#define WARPLADDER_SIM_FROM(T) \
  Half(T value) : bits_(encode(Format, to_roundable(value), Rounding::kNearestEven)) {}
#define WARPLADDER_SIM_TO(T) \
  operator T() const { return to_integer<T>(operator float(), Rounding::kTowardZero); }
#define WARPLADDER_SIM_BOTH_WAYS(T) WARPLADDER_SIM_FROM(T) WARPLADDER_SIM_TO(T)
  WARPLADDER_SIM_FROM(float)
  WARPLADDER_SIM_FROM(double)
  WARPLADDER_SIM_TO(char)
  WARPLADDER_SIM_TO(signed char)
  WARPLADDER_SIM_TO(unsigned char)
  WARPLADDER_SIM_BOTH_WAYS(short)
  WARPLADDER_SIM_BOTH_WAYS(unsigned short)
  WARPLADDER_SIM_BOTH_WAYS(int)
  WARPLADDER_SIM_BOTH_WAYS(unsigned)
  WARPLADDER_SIM_BOTH_WAYS(long)
  WARPLADDER_SIM_BOTH_WAYS(unsigned long)
  WARPLADDER_SIM_BOTH_WAYS(long long)
  WARPLADDER_SIM_BOTH_WAYS(unsigned long long)
#undef WARPLADDER_SIM_FROM
#undef WARPLADDER_SIM_TO
#undef WARPLADDER_SIM_BOTH_WAYS

  // A double has over twice the digits, so rounding to it first never changes one of these results.
#define WARPLADDER_SIM_OPERATOR(Result, symbol)                         \
  friend Result operator symbol(const Self& left, const Self& right) {  \
    return double{left.operator float()} symbol right.operator float(); \
  }
  WARPLADDER_SIM_OPERATOR(Self, +)
  WARPLADDER_SIM_OPERATOR(Self, -)
  WARPLADDER_SIM_OPERATOR(Self, *)
  WARPLADDER_SIM_OPERATOR(Self, /)
  WARPLADDER_SIM_OPERATOR(bool, ==)
  WARPLADDER_SIM_OPERATOR(bool, !=)
  WARPLADDER_SIM_OPERATOR(bool, <)
  WARPLADDER_SIM_OPERATOR(bool, <=)
  WARPLADDER_SIM_OPERATOR(bool, >)
  WARPLADDER_SIM_OPERATOR(bool, >=)
#undef WARPLADDER_SIM_OPERATOR
  friend Self operator-(const Self& value) { return -value.operator float(); }
  WARPLADDER_SIM_DERIVED_OPERATORS

 protected:
  unsigned short bits_;

 private:
  static Self one() { return 1.0; }
};

/// Like the toolkit's pairs, it copies itself as one word, and so is not trivially copyable. The
/// operators take copies: reading the members in place would be two accesses.
template <typename Self, typename Raw, typename One>
struct alignas(4) HalfPair {
  One x, y;

  HalfPair() = default;
  constexpr HalfPair(const One& low, const One& high) : x(low), y(high) {}
  HalfPair(const Raw& raw) { word(this) = word(&raw); }
  HalfPair(const HalfPair& other) { word(this) = word(&other); }
  HalfPair& operator=(const HalfPair& other) {
    word(this) = word(&other);
    return *this;
  }
  operator Raw() const { return __builtin_bit_cast(Raw, std::uint32_t{word(this)}); }

#define WARPLADDER_SIM_OPERATOR(symbol)                    \
  friend Self operator symbol(Self left, Self right) {     \
    return {left.x symbol right.x, left.y symbol right.y}; \
  }
  WARPLADDER_SIM_OPERATOR(+)
  WARPLADDER_SIM_OPERATOR(-)
  WARPLADDER_SIM_OPERATOR(*)
  WARPLADDER_SIM_OPERATOR(/)
#undef WARPLADDER_SIM_OPERATOR

  // True if it holds for both members. The toolkit's != is no exception.
#define WARPLADDER_SIM_OPERATOR(symbol)                       \
  friend bool operator symbol(Self left, Self right) {        \
    return (left.x symbol right.x) & (left.y symbol right.y); \
  }
  WARPLADDER_SIM_OPERATOR(==)
  WARPLADDER_SIM_OPERATOR(!=)
  WARPLADDER_SIM_OPERATOR(<)
  WARPLADDER_SIM_OPERATOR(<=)
  WARPLADDER_SIM_OPERATOR(>)
  WARPLADDER_SIM_OPERATOR(>=)
#undef WARPLADDER_SIM_OPERATOR
  friend Self operator-(Self value) { return {-value.x, -value.y}; }
  WARPLADDER_SIM_DERIVED_OPERATORS

 private:
  using Word [[gnu::may_alias]] = std::uint32_t;
  static Word& word(void* pair) {
    warpladder_sim_next_layout(pair, pair, kLayout<One>);
    return *static_cast<Word*>(pair);
  }
  static const Word& word(const void* pair) { return word(const_cast<void*>(pair)); }
  static Self one() { return {1.0, 1.0}; }
};

}  // namespace warpladder_sim

#undef WARPLADDER_SIM_COMPOUND
#undef WARPLADDER_SIM_STEP
#undef WARPLADDER_SIM_DERIVED_OPERATORS

// They are structs, not aliases, because programs declare them ahead. The assignment is a template
// so that the type stays trivial.
#define WARPLADDER_SIM_HALF_TYPES(One, Two, format)                  \
  struct One##_raw {                                                 \
    unsigned short x;                                                \
  };                                                                 \
  struct alignas(4) Two##_raw {                                      \
    unsigned short x, y;                                             \
  };                                                                 \
  struct One : warpladder_sim::Half<One, One##_raw, format> {        \
    using Half::Half;                                                \
    template <typename = void>                                       \
    void operator=(One value) volatile {                             \
      bits_ = value.bits_;                                           \
    }                                                                \
  };                                                                 \
  template <>                                                        \
  inline constexpr const char* warpladder_sim::kLayout<One> =        \
      (format) == warpladder_sim::HalfFormat::kBinary16 ? "h" : "b"; \
  struct Two : warpladder_sim::HalfPair<Two, Two##_raw, One> {       \
    using HalfPair::HalfPair;                                        \
  };                                                                 \
  template <>                                                        \
  inline constexpr const char* warpladder_sim::kLayout<Two> = warpladder_sim::kLayout<One>;
