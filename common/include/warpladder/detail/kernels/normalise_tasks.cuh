// What softmax and the norms do to a row. Each sums up a span of it, combines such summaries, and
// from the whole row's makes the function that it applies to every element. If a row's summary
// is not accurate, the row is summed up again, rescaled as `rescaling_for` says.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/kernels/column_scales.cuh>
#include <warpladder/detail/target.hpp>
#include <warpladder/operators.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Number>
struct Rescaling {
  bool applies = false;
  Number unit = 1;
};

template <typename T>
struct SoftmaxTask {
  using Number = AccumulatorOf<T>;
  static constexpr bool kAlwaysAccurate = true;
  /// Not minus infinity, from which a masked element would differ by NaN.
  static constexpr Number kLowest = std::numeric_limits<Number>::lowest();

  /// The sum of exp(x - max).
  struct alignas(2 * sizeof(Number)) Summary {
    Number max;
    Number sum;
  };

  NoScales scales;

  __device__ static Summary nothing() { return {kLowest, 0}; }

  template <typename Span>
  __device__ static Summary summarise(Span& span, Rescaling<Number> /*rescaling*/ = {}) {
    const auto greater = [](Number most, Number value) { return greater_number(most, value); };
    const Number max = span.reduce(kLowest, greater, greater);
    const auto add = [max](Number sum, Number value) { return sum + fast_exp(value - max); };
    return {max, span.reduce(Number{}, add, Plus{})};
  }

  __device__ static Summary combine(Summary left, Summary right) {
    const Number max = greater_number(left.max, right.max);
    return {max, multiply_add(left.sum, fast_exp(left.max - max),
                              right.sum * fast_exp(right.max - max))};
  }

  __device__ auto finish(Summary row, std::size_t /*columns*/,
                         Rescaling<Number> /*rescaling*/) const {
    return [max = row.max, scale = inverse(row.sum)](Number value) {
      return fast_exp(value - max) * scale;
    };
  }
};

template <typename T>
struct LogSoftmaxTask : SoftmaxTask<T> {
  using typename SoftmaxTask<T>::Number;

  __device__ auto finish(typename SoftmaxTask<T>::Summary row, std::size_t /*columns*/,
                         Rescaling<Number> /*rescaling*/) const {
    return [max = row.max, rest = std::log(row.sum)](Number value) { return value - max - rest; };
  }
};

/// A row's mean square, with epsilon added.
template <typename Number>
struct MeanSquare {
  static constexpr bool kSingle = std::is_same_v<Number, float>;
  static constexpr auto kLeastNormal = static_cast<Number>(kSingle ? 0x1p-126 : 0x1p-1022);
  static constexpr auto kUnit = static_cast<Number>(kSingle ? 0x1p96 : 0x1p768);

  Number value;

  __device__ MeanSquare(Number squares, std::size_t count, Number epsilon,
                        Rescaling<Number> rescaling = {}) {
    // Epsilon must not vanish, or a row of equal values would divide zero by zero.
    if (rescaling.applies && epsilon > 0) {
      epsilon = greater_number(epsilon * rescaling.unit * rescaling.unit, kLeastNormal);
    }
    value = multiply_add(squares, inverse(static_cast<Number>(count)), epsilon);
  }

  [[nodiscard]] __device__ bool is_normal() const {
    bool normal = value >= kLeastNormal;
    normal &= value < static_cast<Number>(INFINITY);
    return normal;
  }

  /// With the power of two that brings the squares into range, if they have left it.
  [[nodiscard]] __device__ Rescaling<Number> rescaling() const {
    return {true, is_normal() ? 1 : value < kLeastNormal ? kUnit : 1 / kUnit};
  }
};

template <typename T, typename Scale = T>
struct LayerNormTask {
  using Number = AccumulatorOf<T>;
  /// The squares of a __half cannot leave the range of a float.
  static constexpr bool kAlwaysAccurate = std::is_same_v<T, __half>;
  /// A float has so many more digits that zero will do as the centre, unless the row is rescaled.
  static constexpr bool kCentresOnZero = kIsHalf<T> && !kAlwaysAccurate;
  static constexpr double kUsualEpsilon = 1e-5;

  /// The mean is `centre + offset`. One float would round a mean of 10,000 by up to 0.0005, and
  /// every result with it.
  struct alignas(16) Summary {
    Number count;
    Number centre;
    Number offset;
    Number squares;  ///< of the distances from the mean
  };

  struct Powers {
    Number first;
    Number second;
  };

  ColumnScales<T, Scale> scales;
  Number epsilon;

  __device__ static Summary nothing() { return {}; }

  /// A centre that is far from the mean costs the variance its digits.
  __device__ bool is_accurate(Summary row, std::size_t columns) const {
    const MeanSquare spread(row.squares, columns, epsilon);
    bool accurate = spread.is_normal();
    accurate &= row.offset * row.offset <= 256 * spread.value;
    return accurate;
  }
  __device__ Rescaling<Number> rescaling_for(Summary row, std::size_t columns) const {
    return MeanSquare(row.squares, columns, epsilon + row.offset * row.offset).rescaling();
  }

  /// Distances from a centre near the mean lose nothing, and need none of Welford's divisions. The
  /// mean of an eighth of the values is near enough: at worst, it costs the variance three bits.
  /// In a rescaled row it is measured from the first of them, so that equal values give it exactly.
  template <typename Span>
  __device__ static Summary summarise(Span& span, Rescaling<Number> rescaling = {}) {
    const Number unit = rescaling.unit;
    const auto mean = [](Number sum, unsigned count) {
      return product(sum, inverse(static_cast<Number>(count > 0 ? count : 1)));
    };
    Number centre = 0;
    if (rescaling.applies || !kCentresOnZero) {
      const Number first = rescaling.applies ? span.first() * unit : 0;
      const auto add_gap = [=](Number sum, Number value) { return sum + (value * unit - first); };
      centre = mean(span.template reduce<1>(Number{}, add_gap, Plus{}), span.template count<1>());
      if (rescaling.applies) centre += first;
    }
    const auto add = [=](Powers sums, Number value) {
      const Number distance = value * unit - centre;
      return Powers{sums.first + distance, multiply_add(distance, distance, sums.second)};
    };
    const Powers sums = span.reduce(Powers{}, add, [](Powers left, Powers right) {
      return Powers{left.first + right.first, left.second + right.second};
    });
    const Number offset = mean(sums.first, span.count());
    const Number squares = multiply_add(-sums.first, offset, sums.second);
    return {static_cast<Number>(span.count()), centre, offset, squares < 0 ? 0 : squares};
  }

  __device__ static Summary combine(Summary left, Summary right) {
    if (left.count == 0) return right;
    if (right.count == 0) return left;
    const Number count = left.count + right.count;
    const Number apart = (right.centre - left.centre) + (right.offset - left.offset);
    const Number moved = product(apart, right.count * inverse(count));
    return {count, left.centre, left.offset + moved,
            multiply_add(apart * moved, left.count, left.squares + right.squares)};
  }

  __device__ auto finish(Summary row, std::size_t columns, Rescaling<Number> rescaling) const {
    const Number scale = inverse_root(MeanSquare(row.squares, columns, epsilon, rescaling).value);
    const Number centre = rescaling.applies || !kCentresOnZero ? row.centre : 0;
    return [centre, shift = -row.offset * scale, scale, unit = rescaling.unit](Number value) {
      return multiply_add(value * unit - centre, scale, shift);
    };
  }
};

template <typename T, typename Scale = T>
struct RmsNormTask {
  using Number = AccumulatorOf<T>;
  /// The sum of the squares.
  using Summary = Number;
  static constexpr bool kAlwaysAccurate = std::is_same_v<T, __half>;
  static constexpr double kUsualEpsilon = std::numeric_limits<Number>::epsilon();

  ColumnScales<T, Scale> scales;
  Number epsilon;

  __device__ static Summary nothing() { return 0; }
  __device__ bool is_accurate(Summary squares, std::size_t columns) const {
    return MeanSquare(squares, columns, epsilon).is_normal();
  }
  __device__ Rescaling<Number> rescaling_for(Summary squares, std::size_t columns) const {
    return MeanSquare(squares, columns, epsilon).rescaling();
  }

  template <typename Span>
  __device__ static Summary summarise(Span& span, Rescaling<Number> rescaling = {}) {
    const Number unit = rescaling.unit;
    const auto add = [unit](Number sum, Number value) {
      return multiply_add(value * unit, value * unit, sum);
    };
    return span.reduce(Number{}, add, Plus{});
  }

  __device__ static Summary combine(Summary left, Summary right) { return left + right; }

  __device__ auto finish(Summary squares, std::size_t columns, Rescaling<Number> rescaling) const {
    const Number scale = inverse_root(MeanSquare(squares, columns, epsilon, rescaling).value);
    return [scale, unit = rescaling.unit](Number value) { return product(value * unit, scale); };
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
