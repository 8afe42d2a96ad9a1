// A linear recurrence as a scan: each step is a map, and maps compose.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/kernels/recurrence.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// h -> scale * h + shift. The scale is kept in units of 1 / kOne, which does two things. A product
/// of factors underflows only where its effect on any bounded `h` would too. And one of over 256,
/// whose shift may have to cancel it, overflows. A map that is not bounded is never applied.
template <typename Number>
struct LinearMap {
  static constexpr auto kOne = static_cast<Number>(sizeof(Number) == 4 ? 0x1p60 : 0x1p508);
  static constexpr Number kMostScale = 256 * kOne;
  /// The most tiles that a row can have add up to 2^24 times this, and that times kOne is finite.
  static constexpr Number kMostShift = kOne / 65536;

  Number scale;
  Number shift;

  [[nodiscard]] __device__ bool is_bounded() const {
    bool bounded = std::fabs(scale) < kMostScale;
    bounded &= std::fabs(shift) < kMostShift;
    return bounded;
  }
};

struct ComposeMaps {
  template <typename Map>
  __device__ Map operator()(Map earlier, Map later) const {
    return {product(later.scale, earlier.scale) * (1 / Map::kOne),
            multiply_add(product(later.scale, earlier.shift), 1 / Map::kOne, later.shift)};
  }
};

struct ShiftOf {
  template <typename Map>
  __device__ auto operator()(Map map) const {
    return map.shift;
  }
};

template <typename T>
using RecurrenceTypes = ScanTypes<T, LinearMap<AccumulatorOf<T>>, T, /*Sources=*/2>;

template <typename T>
struct RecurrenceTask : ScanTask<RecurrenceTypes<T>, ComposeMaps, Unchanged, ShiftOf> {
  using Map = LinearMap<AccumulatorOf<T>>;
  using Settling = ComposingOrStepping<Map>;

  const T* second;
  const T* starts;  ///< one for each row, or null

  __host__ __device__ Several<const T*, const T*> sources(const T* input) const {
    return {input, {second, {}}};
  }
  [[nodiscard]] __device__ bool has_row_starts() const { return starts != nullptr; }

  /// Past the end of the input lie zeros, which no stored result depends on.
  __device__ static Map enter(const T& scale, const T& shift, bool /*inside*/) {
    return {widen(scale) * Map::kOne, widen(shift)};
  }

  /// A row's first step takes in its start, so that every later map leads from zero.
  [[nodiscard]] __device__ Map begin_row(Map first, std::size_t row) const {
    return has_row_starts() ? ComposeMaps{}(Map{Map::kOne, widen(starts[row])}, first) : first;
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
