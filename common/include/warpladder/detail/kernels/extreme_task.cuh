// The reduction task of argmin and argmax.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/elements/order.cuh>
#include <warpladder/detail/tuning.hpp>
#include <warpladder/results.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// No value can stand for "nothing yet": the data may hold that very value. An index can.
inline constexpr std::size_t kNoIndex = SIZE_MAX;

template <typename T, typename Compare>
struct KeepFirstBest {
  KeepBest<Compare> best;

  __device__ Extreme<T> operator()(Extreme<T> left, Extreme<T> right) {
    const bool in_order = left.index < right.index;
    const Extreme<T> early = in_order ? left : right;
    const Extreme<T> late = in_order ? right : left;
    const bool wins = best.beats(late.value, early.value);
    return wins && late.index != kNoIndex ? late : early;
  }
};

/// Carries the best value of a vector with the index at which that vector starts. Only the vector
/// that wins in the end is searched for the element itself.
template <typename T, typename Compare>
struct ExtremeTask {
  static constexpr unsigned kWidth = VectorSpan<T>::kWidth;
  static constexpr unsigned kLoads = sizeof(T) == alignof(T) && sizeof(T) <= kVectorBytes
                                         ? tuning::ReduceFlat::kExtremeLoads
                                         : tuning::ReduceFlat::kLoads;
  static constexpr unsigned kBlocksEach = tuning::ReduceFlat::kExtremeBlocksEach<T>;
  using Loaded = typename VectorSpan<T>::Loaded;

  VectorSpan<T> input;
  KeepFirstBest<T, Compare> reduce;
  Extreme<T> identity = {T{}, kNoIndex};

  /// A thread meets its vectors in rising order, so a tie needs no look at the indices.
  __device__ Extreme<T> add(Extreme<T> holder, const Loaded& loaded, std::size_t place) {
    const auto items = loaded.unpack();
    T value = items[0];
#pragma unroll
    for (unsigned item = 1; item < kWidth; ++item) value = reduce.best(value, items[item]);
    const Extreme<T> challenger{value, input.head() + place * kWidth};
    bool wins = reduce.best.beats(value, holder.value);
    wins |= holder.index == kNoIndex;
    return wins ? challenger : holder;
  }

  [[nodiscard]] __device__ Extreme<T> enter(const T& element, std::size_t index) const {
    return {element, index};
  }
  [[nodiscard]] __device__ Extreme<T> value_at(std::size_t place) const {
    return enter(input.elements()[place], place);
  }
  [[nodiscard]] __device__ Extreme<T> leave(Extreme<T> winner) const { return winner; }

  __device__ Extreme<T> finish(Extreme<T> winner) {
    const std::size_t last = lesser(winner.index + kWidth, input.count()) - 1;
#pragma unroll 1
    while (winner.index < last && reduce.best.beats(winner.value, input.elements()[winner.index])) {
      ++winner.index;
    }
    return winner;
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
