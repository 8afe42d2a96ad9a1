// What softmax and the norms do to a row. Each sums up a span of it, combines such summaries, and
// from the whole row's makes the function that it applies to every vector.
#pragma once

#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <warpladder/detail/blocks/vector.cuh>
#include <warpladder/detail/target.hpp>
#include <warpladder/operators.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// Like __expf, less the instructions that keep results below 2^-126 from becoming zero.
__device__ inline float fast_exp(float power) {
#ifdef __NVCC__
  float result = 0;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(power * 1.442695041F));
  return result;
#else
  return expf(power);
#endif
}

template <typename T>
struct SoftmaxTask {
  /// The sum of exp(x - max).
  struct alignas(8) Summary {
    float max;
    float sum;
  };

  /// Not minus infinity, from which a masked element would differ by NaN.
  __device__ static Summary nothing() { return {-FLT_MAX, 0}; }

  template <typename Span>
  __device__ static Summary summarise(Span& span) {
    const auto greater = [](float most, auto value) { return fmaxf(most, widen(value)); };
    const float max = span.reduce(-FLT_MAX, greater, greater);
    const auto add = [max](float sum, T value) { return sum + fast_exp(widen(value) - max); };
    return {max, span.reduce(0.0F, add, Plus{})};
  }

  __device__ static Summary combine(Summary left, Summary right) {
    const float max = fmaxf(left.max, right.max);
    return {max, fmaf(left.sum, fast_exp(left.max - max), right.sum * fast_exp(right.max - max))};
  }

  __device__ auto finish(Summary row, std::size_t /*columns*/) const {
    return [max = row.max, scale = 1 / row.sum](auto vector, std::size_t, unsigned) {
      const auto items = vector.unpack();
      return vector.pack(array_of<kFullWidth<T>>(
          [&](unsigned item) { return convert<T>(fast_exp(widen(items[item]) - max) * scale); }));
    };
  }
};

/// What both norms end with: a weight and a bias for each column.
template <typename T>
struct ColumnScales {
  const T* weight;
  const T* bias;
  float epsilon;

  template <typename Loaded, typename Standardise>
  __device__ Loaded apply(Loaded vector, std::size_t column, unsigned count,
                          Standardise standardise) const {
    const auto items = vector.unpack();
    auto values =
        array_of<kFullWidth<T>>([&](unsigned item) { return standardise(widen(items[item])); });
    const auto fold_in = [&](const T* array, auto combine) {
      if (array == nullptr) return;
      const T* first = array + column;
      if (count == kFullWidth<T> && is_aligned_for<Loaded>(array)) {
        const auto own = Loaded::load(first).unpack();
#pragma unroll
        for (unsigned item = 0; item < kFullWidth<T>; ++item) {
          values[item] = combine(values[item], widen(own[item]));
        }
        return;
      }
#pragma unroll
      for (unsigned item = 0; item < kFullWidth<T>; ++item) {
        if (item < count) values[item] = combine(values[item], widen(T(first[item])));
      }
    };
    // Never fused, so that the bits do not depend on how the compiler lays out the branches.
    fold_in(weight, [](float value, float factor) { return __fmul_rn(value, factor); });
    fold_in(bias, [](float value, float term) { return __fadd_rn(value, term); });
    return Loaded::pack(
        array_of<kFullWidth<T>>([&](unsigned item) { return convert<T>(values[item]); }));
  }
};

template <typename T>
struct LayerNormTask {
  /// The mean is `centre + offset`. One float would round a mean of 10,000 by up to 0.0005, and
  /// every result with it.
  struct alignas(16) Summary {
    float count;
    float centre;
    float offset;
    float squares;  ///< of the distances from the mean
  };

  ColumnScales<T> scales;

  __device__ static Summary nothing() { return {}; }

  /// The values are in registers, so a second look at them is cheaper than Welford's division.
  template <typename Span>
  __device__ static Summary summarise(Span& span) {
    const auto count = static_cast<float>(span.count());
    const float share = 1 / fmaxf(count, 1);
    const auto add = [](float sum, T value) { return sum + widen(value); };
    const float centre = __fmul_rn(span.reduce(0.0F, add, Plus{}), share);
    const auto add_powers = [centre](float2 sums, T value) {
      const float distance = widen(value) - centre;
      return float2{sums.x + distance, fmaf(distance, distance, sums.y)};
    };
    const float2 sums = span.reduce(float2{}, add_powers, [](float2 left, float2 right) {
      return float2{left.x + right.x, left.y + right.y};
    });
    const float offset = __fmul_rn(sums.x, share);
    const float squares = fmaf(-sums.x, offset, sums.y);
    return {count, centre, offset, squares < 0 ? 0 : squares};
  }

  __device__ static Summary combine(Summary left, Summary right) {
    if (left.count == 0) return right;
    if (right.count == 0) return left;
    const float count = left.count + right.count;
    const float apart = (right.centre - left.centre) + (right.offset - left.offset);
    const float moved = __fmul_rn(apart, __fdividef(right.count, count));
    return {count, left.centre, left.offset + moved,
            fmaf(apart * moved, left.count, left.squares + right.squares)};
  }

  __device__ auto finish(Summary row, std::size_t columns) const {
    const float scale = rsqrtf(row.squares / static_cast<float>(columns) + scales.epsilon);
    return [this, row, scale](auto vector, std::size_t column, unsigned count) {
      return scales.apply(vector, column, count, [&](float value) {
        return __fmul_rn(value - row.centre - row.offset, scale);
      });
    };
  }
};

template <typename T>
struct RmsNormTask {
  /// The sum of the squares.
  using Summary = float;

  ColumnScales<T> scales;

  __device__ static Summary nothing() { return 0; }

  template <typename Span>
  __device__ static Summary summarise(Span& span) {
    const auto add = [](float sum, T value) { return fmaf(widen(value), widen(value), sum); };
    return span.reduce(0.0F, add, Plus{});
  }

  __device__ static Summary combine(Summary left, Summary right) { return left + right; }

  __device__ auto finish(Summary squares, std::size_t columns) const {
    const float scale = rsqrtf(squares / static_cast<float>(columns) + scales.epsilon);
    return [this, scale](auto vector, std::size_t column, unsigned count) {
      return scales.apply(vector, column, count,
                          [&](float value) { return __fmul_rn(value, scale); });
    };
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
