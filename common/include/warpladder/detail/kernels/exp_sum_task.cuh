// The reduction task of logsumexp and the cross-entropy.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/kernels/reduce_tasks.cuh>
#include <warpladder/exp_sum.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A maximum stays within this of zero, because an infinity would differ from itself by NaN. Then
/// minus infinity adds 0 to a sum, and plus infinity makes it infinite.
template <typename Number>
inline constexpr Number kMostFinite = std::numeric_limits<Number>::max();

__device__ inline float logarithm(float value) { return logf(value); }
__device__ inline double logarithm(double value) { return log(value); }

template <typename Number>
__device__ Number at_most_finite(Number value) {
  return -greater_number(-value, -kMostFinite<Number>);
}

template <typename Number>
__device__ Number logsumexp_of(ExpSum<Number> line) {
  return line.max + logarithm(line.sum);
}

struct ExpSumOfOne {
  template <typename T>
  __device__ ExpSumOf<T> operator()(T element) const {
    using Number = AccumulatorOf<T>;
    const Number value = widen(element);
    const Number max = at_most_finite(greater_number(value, -kMostFinite<Number>));
    return {max, value == max ? 1 : value < 0 ? 0 : value};
  }
};

struct JoinExpSums {
  /// Only the side with the lesser maximum is rescaled.
  template <typename Number>
  __device__ ExpSum<Number> operator()(ExpSum<Number> left, ExpSum<Number> right) const {
    const bool rises = right.max > left.max;
    const ExpSum<Number> high = rises ? right : left;
    const ExpSum<Number> low = rises ? left : right;
    return {high.max, multiply_add(low.sum, fast_exp(low.max - high.max), high.sum)};
  }
};

/// `Result` is a line's ExpSum itself, or else a number that takes its logsumexp.
template <typename T, typename Result>
struct ExpSumTask : ArrayTask<T, ExpSumOf<T>, JoinExpSums, ExpSumOfOne> {
  using Number = AccumulatorOf<T>;
  using Value = ExpSum<Number>;
  static_assert(std::is_floating_point_v<Number>, "the elements must be floating-point numbers");
  using ColumnTuning = tuning::ExpSumsOfColumns<Value>;
  static constexpr unsigned kLoads = tuning::ExpSums::kLoads;

  explicit ExpSumTask(const T* elements)
      : ArrayTask<T, Value, JoinExpSums, ExpSumOfOne>{
            {elements, 0}, {-kMostFinite<Number>, 0}, {}, {}} {}

  /// The batch's maximum comes first, so that the sum is rescaled once for all its elements.
  template <unsigned Most, typename ValueAt>
  __device__ Value add_batch(Value before, ValueAt value_at, unsigned count) {
    Number max = before.max;
#pragma unroll
    for (unsigned item = 0; item < Most; ++item) {
      if (item < count) max = greater_number(max, value_at(item));
    }
    max = at_most_finite(max);

    Number sum = fast_exp(value_at(0) - max);
#pragma unroll
    for (unsigned item = 1; item < Most; ++item) {
      if (item < count) sum += fast_exp(value_at(item) - max);
    }
    return {max, multiply_add(before.sum, fast_exp(before.max - max), sum)};
  }

  __device__ Value add(Value before, const typename VectorSpan<T>::Loaded& loaded,
                       std::size_t /*place*/) {
    constexpr unsigned kWidth = VectorSpan<T>::kWidth;
    return add_batch<kWidth>(before, [&](unsigned item) { return loaded.widened(item); }, kWidth);
  }

  [[nodiscard]] __device__ Result leave(Value line) const {
    if constexpr (std::is_same_v<Result, Value>) {
      return line;
    } else {
      return convert<Result>(logsumexp_of(line));
    }
  }
  [[nodiscard]] __device__ Result finish(Value line) const { return leave(line); }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
