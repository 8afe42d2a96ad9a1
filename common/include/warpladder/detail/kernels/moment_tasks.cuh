// The reduction tasks of the mean and the variance.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <type_traits>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/kernels/reduce_tasks.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A sum may overflow where its mean does not, so it is also taken in a larger unit. That one
/// loses the smallest numbers, and is used only if the plain one has failed.
template <typename Number>
struct alignas(2 * sizeof(Number)) TwoSums {
  static_assert(std::is_floating_point_v<Number>, "the result must be of a floating-point type");
  static constexpr auto kUnit = static_cast<Number>(0x1p48);
  Number plain;
  Number in_units;

  struct Enter {
    template <typename T>
    __device__ TwoSums operator()(const T& element) const {
      const auto number = convert<Number>(element);
      return {number, number * (1 / kUnit)};
    }
  };
  struct Add {
    __device__ TwoSums operator()(TwoSums left, TwoSums right) const {
      return {left.plain + right.plain, left.in_units + right.in_units};
    }
  };
};

template <typename T, typename Result, typename Sums = TwoSums<AccumulatorOf<Result>>>
struct MeanTask : ArrayTask<T, Sums, typename Sums::Add, typename Sums::Enter> {
  using ColumnTuning = tuning::MomentsOfColumns<Sums>;

  AccumulatorOf<Result> length;

  template <unsigned Most, typename ElementAt>
  [[nodiscard]] __device__ Sums add_batch(Sums sums, ElementAt element_at, unsigned count) const {
    Sums batch = this->transform(element_at(0));
#pragma unroll
    for (unsigned item = 1; item < Most; ++item) {
      if (item < count) batch = this->reduce(batch, this->transform(element_at(item)));
    }
    return this->reduce(sums, batch);
  }

  [[nodiscard]] __device__ Result leave(Sums sums) const {
    const bool fits = std::isfinite(sums.plain);
    const auto mean = (fits ? sums.plain : sums.in_units) / length;
    return convert<Result>(fits ? mean : mean * Sums::kUnit);
  }
  [[nodiscard]] __device__ Result finish(Sums sums) const { return leave(sums); }
};

/// Some numbers, summed up. Their mean is `centre + offset`, where the centre is one of them: one
/// float would round a mean of 10,000 by up to 0.0005, and every distance from it too.
template <typename Number>
struct alignas(16) Moments {
  static_assert(std::is_floating_point_v<Number>, "the result must be of a floating-point type");
  /// Of the centre and the offset. In it no sum of `kMostAtOnce` distances overflows, so finite
  /// numbers never give NaN.
  static constexpr Number kUnit = 64;
  static constexpr unsigned kMostAtOnce = 16;

  Number count;  ///< only a weight, so it may round
  Number centre;
  Number offset;
  Number squares;  ///< of the distances from the mean

  /// Of the first `count` of `Most` elements, at least one. They lie in registers, so they are
  /// gone through twice, and need none of Welford's divisions.
  template <unsigned Most, typename ElementAt>
  __device__ static Moments of(ElementAt element_at, unsigned count = Most) {
    static_assert(Most <= kMostAtOnce);
    const Number centre = product(convert<Number>(element_at(0)), 1 / kUnit);
    Number distances[Most] = {};
    Number sum = centre * 0;  // NaN, if the centre is not finite
#pragma unroll
    for (unsigned item = 1; item < Most; ++item) {
      if (item >= count) continue;
      distances[item] = multiply_add(convert<Number>(element_at(item)), 1 / kUnit, -centre);
      sum += distances[item];
    }
    const auto weight = static_cast<Number>(count);
    const Number offset = product(sum, count == Most ? Number{1} / Most : inverse(weight));
    const Number shift = product(offset, -kUnit);
    Number squares = product(shift, shift);
#pragma unroll
    for (unsigned item = 1; item < Most; ++item) {
      if (item >= count) continue;
      const Number distance = multiply_add(distances[item], kUnit, shift);
      squares = multiply_add(distance, distance, squares);
    }
    return {weight, centre, offset, squares};
  }

  /// The formula of Chan, Golub and LeVeque. Either side may be empty.
  struct Join {
    __device__ Moments operator()(Moments left, Moments right) const {
      const Number count = left.count + right.count;
      const Number centre = left.count == 0 ? right.centre : left.centre;
      const Number apart = (right.centre - centre) + (right.offset - left.offset);
      const Number moved = product(apart, right.count * inverse(greater_number(count, Number{1})));
      const Number weighted = product(moved, left.count * (kUnit * kUnit));
      return {count, centre, left.offset + moved,
              multiply_add(weighted, apart, left.squares + right.squares)};
    }
  };
};

template <typename T, typename Result>
struct VarianceTask {
  using Number = AccumulatorOf<Result>;
  using Value = Moments<Number>;
  using Loaded = typename VectorSpan<T>::Loaded;
  static constexpr unsigned kLoads = tuning::ReduceFlat::kLoads;
  static constexpr unsigned kBlocksEach = tuning::ReduceFlat::kVarianceBlocksEach<Number>;
  using ColumnTuning = tuning::MomentsOfColumns<Value>;

  VectorSpan<T> input;
  Number divisor;
  bool takes_root;
  Value identity = {};
  typename Value::Join reduce = {};

  template <unsigned Most, typename ElementAt>
  [[nodiscard]] __device__ Value add_batch(Value value, ElementAt element_at,
                                           unsigned count = Most) const {
    return reduce(value, Value::template of<Most>(element_at, count));
  }

  [[nodiscard]] __device__ Value add(Value value, const Loaded& loaded,
                                     std::size_t /*place*/) const {
    return add_batch<VectorSpan<T>::kWidth>(value,
                                            [&](unsigned item) { return loaded.widened(item); });
  }

  [[nodiscard]] __device__ Value value_at(std::size_t place) const {
    return Value::template of<1>([&](unsigned /*item*/) { return input.elements()[place]; });
  }

  [[nodiscard]] __device__ Result leave(Value value) const {
    const Number variance = value.squares / divisor;
    return convert<Result>(takes_root ? std::sqrt(variance) : variance);
  }
  [[nodiscard]] __device__ Result finish(Value value) const { return leave(value); }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
