// The gradients of softmax and the norms. Each adds up a few `Sums` over a row, makes a `Row` of
// those, and from that gives every element's gradient. A norm also adds two terms down each column.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/kernels/normalise_tasks.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// The values are the shares, or their `Logarithms`.
template <typename T, bool Logarithms>
struct SoftmaxBackwardTask {
  using Number = AccumulatorOf<T>;
  using Scale = T;
  using Sums = Array<Number, 1>;
  struct Frame {};
  using Row = Number;
  static constexpr bool kIsNorm = false;

  __device__ static Frame samples_of(const T* /*row*/, std::size_t /*columns*/) { return {}; }
  __device__ static Frame frame_of(Frame samples) { return samples; }

  __device__ static void add(Sums& sums, Frame /*frame*/, Number gradient, Number value) {
    sums[0] = Logarithms ? sums[0] + gradient : multiply_add(gradient, value, sums[0]);
  }

  __device__ static Row row_of(const Sums& sums, Frame /*frame*/, std::size_t /*columns*/) {
    return sums[0];
  }

  __device__ static Number gradient_of(Row total, Number gradient, Number value) {
    return Logarithms ? multiply_add(-fast_exp(value), total, gradient)
                      : product(value, gradient - total);
  }
};

/// The values are the norm's input. Their mean and spread are found again, in the same pass as the
/// rest, so the forward pass saves nothing. A `gradient` has been multiplied by its weight.
template <typename T, typename SomeScale, bool Centred>
struct NormBackwardTask {
  using Number = AccumulatorOf<T>;
  using Scale = SomeScale;
  static constexpr bool kIsNorm = true;
  static constexpr double kUsualEpsilon =
      Centred ? LayerNormTask<T>::kUsualEpsilon : RmsNormTask<T>::kUsualEpsilon;

  enum Sum : unsigned { kSquares, kProducts, kDistances, kGradients };
  using Sums = Array<Number, Centred ? 4 : 2>;

  /// A value counts as its distance from a centre, in some unit.
  struct Frame {
    Number centre = 0;
    Number unit = 1;

    [[nodiscard]] __device__ Number distance(Number value) const {
      return Centred ? multiply_add(value, unit, -centre) : product(value, unit);
    }
  };

  struct Row {
    Frame frame;
    Number scale;  ///< with the next, from a distance to the normalised value
    Number shift;
    Number slope;  ///< with the next, the part of the gradient that normalising takes away
    Number level;
  };

  const Scale* weight;  ///< may be null
  Number epsilon;

  __device__ static Array<T, 3> samples_of(const T* row, std::size_t columns) {
    if constexpr (!Centred) return {};
    return {row[0], row[columns / 2], row[columns - 1]};
  }

  /// The median of three is near the mean, even in a row that has an outlier.
  __device__ static Frame frame_of(const Array<T, 3>& samples) {
    if constexpr (!Centred) return {};
    const Number first = widen(samples[0]);
    const Number middle = widen(samples[1]);
    const Number last = widen(samples[2]);
    return {greater_number(lesser(first, middle), lesser(greater_number(first, middle), last))};
  }

  __device__ static void add(Sums& sums, Frame frame, Number gradient, Number value) {
    const Number distance = frame.distance(value);
    sums[kSquares] = multiply_add(distance, distance, sums[kSquares]);
    sums[kProducts] = multiply_add(gradient, distance, sums[kProducts]);
    if constexpr (Centred) {
      sums[kDistances] += distance;
      sums[kGradients] += gradient;
    }
  }

  /// Leaves the frame alone, and gives false, if the sums are accurate. Otherwise it brings the
  /// squares into range, or moves the centre to the mean.
  __device__ bool improve(Frame& frame, const Sums& sums, std::size_t columns) const {
    const MeanSquare whole(sums[kSquares], columns, epsilon, {frame.unit != 1, frame.unit});
    const Number offset = mean_of<kDistances>(sums, columns);
    if (!whole.is_normal() && frame.unit == 1) {
      frame.unit = whole.rescaling().unit;
      frame.centre *= frame.unit;
      return true;
    }
    const bool is_far = offset * offset > static_cast<Number>(63.0 / 64) * whole.value;
    if (is_far) frame.centre += offset;
    return is_far;
  }

  [[nodiscard]] __device__ Row row_of(const Sums& sums, Frame frame, std::size_t columns) const {
    const Number offset = mean_of<kDistances>(sums, columns);
    const Number level = mean_of<kGradients>(sums, columns);
    const Number squares = multiply_add(-offset * columns, offset, sums[kSquares]);
    const Number scale = inverse_root(
        MeanSquare(squares < 0 ? 0 : squares, columns, epsilon, {frame.unit != 1, frame.unit})
            .value);
    const Number slope = multiply_add(-offset, level, mean_of<kProducts>(sums, columns)) * scale;
    return {frame, scale, -offset * scale, slope, level};
  }

  __device__ static Number normalised(const Row& row, Number value) {
    const Number distance = row.frame.distance(value);
    return Centred ? multiply_add(distance, row.scale, row.shift) : product(distance, row.scale);
  }

  __device__ static Number gradient_of(const Row& row, Number gradient, Number value) {
    const Number kept = Centred ? gradient - row.level : gradient;
    return multiply_add(-normalised(row, value), row.slope, kept) * (row.scale * row.frame.unit);
  }

 private:
  template <Sum Which>
  __device__ static Number mean_of(const Sums& sums, std::size_t columns) {
    if constexpr (Centred || Which < kDistances) {
      return product(sums[Which], inverse(static_cast<Number>(columns)));
    } else {
      return 0;
    }
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
