// What the norms end with: a weight and a bias for each column.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/blocks/vector.cuh>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/elements/convert.cuh>
#include <warpladder/detail/target.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

struct NoScales {
  [[nodiscard]] static bool are_aligned() { return true; }

  template <bool Whole>
  __device__ static NoScales fetch(std::size_t /*column*/, unsigned /*count*/) {
    return {};
  }

  template <typename Number>
  __device__ Number operator()(Number value, unsigned /*item*/) const {
    return value;
  }
};

/// `Scale` is `T`, or its accumulator.
template <typename T, typename Scale>
struct ColumnScales {
  using Loaded = Vector<Scale, kFullWidth<T>, kVectorBytes>;

  struct Fetched {
    Loaded weights;
    Loaded biases;

    __device__ auto operator()(AccumulatorOf<T> value, unsigned item) const {
      return multiply_add(value, weights.widened(item), biases.widened(item));
    }
  };

  const Scale* weight;  ///< may be null, like the next
  const Scale* bias;

  [[nodiscard]] __host__ __device__ bool are_aligned() const {
    return is_aligned_for<Loaded>(weight) && is_aligned_for<Loaded>(bias);
  }

  /// The scales of `count` columns, up to a vector of them.
  template <bool Whole>
  [[nodiscard]] __device__ Fetched fetch(std::size_t column, unsigned count) const {
    // Minus zero is the one term that leaves every value as it is.
    Loaded weights = Loaded::pack(filled<kFullWidth<T>>(convert<Scale>(1.0F)));
    Loaded biases = Loaded::pack(filled<kFullWidth<T>>(convert<Scale>(-0.0F)));
    if (count == kFullWidth<T> && (Whole || are_aligned())) {
      if (weight != nullptr) weights = Loaded::load(weight + column);
      if (bias != nullptr) biases = Loaded::load(bias + column);
    } else if (count > 0) {
      if (weight != nullptr) weights = Loaded::load_part(weight + column, 0, count);
      if (bias != nullptr) biases = Loaded::load_part(bias + column, 0, count);
    }
    return {weights, biases};
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
