#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <warpladder/detail/reduce_plan.hpp>
#include <warpladder/detail/vector_span.cuh>
#include <warpladder/results.hpp>

namespace warpladder::detail {

struct Less {
  template <typename T>
  __device__ bool operator()(T left, T right) const {
    return left < right;
  }
};

struct Greater {
  template <typename T>
  __device__ bool operator()(T left, T right) const {
    return left > right;
  }
};

/// The combiner that goes with a comparator: it keeps the value that comes first. NaN comes before
/// everything, and of two equal values the left one is kept.
template <typename Compare>
struct KeepBest {
  Compare compare;

  template <typename T>
  __device__ bool beats(const T& challenger, const T& holder) {
    static_assert(std::is_same_v<std::decay_t<decltype(compare(challenger, holder))>, bool>,
                  "a combiner was passed where a comparator is wanted: compare must return a "
                  "bool, as thrust::less does, not one of the values, as thrust::minimum does");
    // Every test is made before any is used, so that the compiler selects instead of branching.
    bool wins = compare(challenger, holder);
    if constexpr (std::is_floating_point_v<T>) {
      wins |= isnan(challenger);
      wins &= !isnan(holder);
    }
    return wins;
  }

  template <typename T>
  __device__ T operator()(T left, T right) {
    return beats(right, left) ? right : left;
  }
};

/// No value can stand for "nothing yet": the data may hold that very value. An index can.
inline constexpr std::size_t kNoIndex = SIZE_MAX;

template <typename T, typename Compare>
struct KeepFirstBest {
  KeepBest<Compare> best;

  __device__ Extreme<T> operator()(Extreme<T> left, Extreme<T> right) {
    const bool in_order = left.index < right.index;
    const Extreme<T> early = in_order ? left : right;
    const Extreme<T> late = in_order ? right : left;
    const bool overtakes = best.beats(late.value, early.value);
    return overtakes && late.index != kNoIndex ? late : early;
  }
};

/// Carries the best value of a vector with the index at which that vector starts. Only the vector
/// that wins in the end is searched for the element itself.
template <typename T, typename Compare>
struct ExtremeTask {
  static_assert(std::is_trivially_copyable_v<T>, "the input must be trivially copyable");
  static constexpr unsigned kWidth = Vector<T>::kWidth;
  /// Pairs cost more than sums to combine across a block, so a block takes a larger tile.
  static constexpr unsigned kLoads = kPacksIntoVectors<T> ? 6 : kLoadsInFlight;
  static constexpr unsigned kBlocksEach = sizeof(T) == 4 ? 3 : 1;

  VectorSpan<T> input;
  std::size_t count;
  KeepFirstBest<T, Compare> reduce;
  Extreme<T> identity = {T{}, kNoIndex};

  [[nodiscard]] __device__ Packed<T> load(std::size_t first, unsigned index) const {
    return Packed<T>::load(input.vectors() + first + index);
  }

  /// A thread meets its vectors in rising order, so a tie needs no look at the indices.
  __device__ Extreme<T> add(Extreme<T> holder, const Packed<T>& packed, std::size_t place) {
    const Vector<T> vector = packed.unpack();
    T value = vector.items[0];
#pragma unroll
    for (unsigned item = 1; item < kWidth; ++item) value = reduce.best(value, vector.items[item]);
    const Extreme<T> challenger{value, input.head() + place * kWidth};
    bool wins = reduce.best.beats(value, holder.value);
    wins |= holder.index == kNoIndex;
    return wins ? challenger : holder;
  }

  [[nodiscard]] __device__ Extreme<T> value_at(std::size_t place) const {
    return {input.elements()[place], place};
  }

  __device__ Extreme<T> finish(Extreme<T> winner) {
    const std::size_t last = (count - winner.index < kWidth ? count : winner.index + kWidth) - 1;
#pragma unroll 1
    while (winner.index < last && reduce.best.beats(winner.value, input.elements()[winner.index])) {
      ++winner.index;
    }
    return winner;
  }
};

}  // namespace warpladder::detail
