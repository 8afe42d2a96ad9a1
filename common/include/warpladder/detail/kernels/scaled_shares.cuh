// The gradients of logsumexp and of the cross-entropy: each element's share of its line, worked out
// afresh and scaled. No thread needs another's elements, so the kernels move as a copy does.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/axis.hpp>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/elements/arithmetic.cuh>
#include <warpladder/detail/tuning.hpp>
#include <warpladder/exp_sum.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// An element's gradient is `weight` times its share, less `weight` at the line's `target`.
template <typename Number>
struct LineGradient {
  static constexpr std::size_t kNoTarget = std::size_t{1} << 62;

  Number max;
  Number scale;
  Number weight;
  std::size_t target;

  __device__ static LineGradient of(ExpSum<Number> line, Number weight,
                                    std::size_t target = kNoTarget) {
    return {line.max, product(weight, inverse(line.sum)), weight, target};
  }

  /// How far the target lies after `index`, if that is under `reach`; and otherwise `reach`.
  [[nodiscard]] __device__ unsigned target_after(std::size_t index, unsigned reach) const {
    return static_cast<unsigned>(lesser<std::size_t>(target - index, reach));
  }

  [[nodiscard]] __device__ Number at(Number value, bool is_target) const {
    return multiply_add(fast_exp(value - max), scale, is_target ? -weight : 0);
  }
};

/// `lines(line)` gives that line's LineGradient.
template <typename T, typename Lines>
struct ScaledShares {
  const T* input;
  T* output;
  Axis axis;
  Lines lines;
};

/// An element of a matrix.
struct RowAndIndex {
  std::size_t row;
  std::size_t index;

  __device__ static RowAndIndex of(std::size_t place, std::size_t length) {
    const std::size_t row = place / length;
    return {row, place - row * length};
  }

  /// It divides in 32 bits.
  [[nodiscard]] __device__ RowAndIndex after(unsigned distance, std::size_t length) const {
    if (index + distance < length) return {row, index + distance};
    const auto beyond = static_cast<unsigned>(index + distance - length);
    const unsigned columns = clamped(length, 1, UINT32_MAX);
    return {row + 1 + beyond / columns, beyond % columns};
  }
};

/// The gradients of a vector whose first element has this index in the line. If the vector began in
/// the line before, the index has wrapped around.
template <typename Number, typename T, unsigned Width>
__device__ auto gradients_of(const Vector<T, Width>& loaded, const LineGradient<Number>& line,
                             std::size_t index) {
  const unsigned target = line.target_after(index, Width);
  return array_of<Width>(
      [&](unsigned item) { return line.at(loaded.widened(item), item == target); });
}

template <typename T, typename Number, unsigned Width>
__device__ Vector<T, Width> rounded_vector(const Array<Number, Width>& values) {
  return Vector<T, Width>::pack(
      array_of<Width>([&](unsigned item) { return convert<T>(values[item]); }));
}

/// The matrix is one flat array, in the output's aligned vectors, so a row's length need not be a
/// multiple of `Width`. It must be at least `Width`: a vector then lies in two rows at most.
template <unsigned Width, typename T, typename Lines>
__global__ void __launch_bounds__(tuning::ScaledShares::kThreads)
    scale_shares_of_rows(ScaledShares<T, Lines> job, VectorSpan<T, Width> span) {
  using Loaded = Vector<T, Width>;
  constexpr unsigned kThreads = tuning::ScaledShares::kThreads;
  constexpr unsigned kLoads = tuning::ScaledShares::kLoads;
  const std::size_t length = job.axis.length;
  const std::size_t first = std::size_t{blockIdx.x} * kThreads * kLoads;
  const unsigned end = clamped(span.vector_count() - first, 0, kThreads * kLoads);
  const std::size_t start = span.head() + first * Width;
  const T* input = job.input + start;
  T* output = job.output + start;
  const auto offset_of = [](unsigned load) { return (load * kThreads + threadIdx.x) * Width; };
  const auto inside = [&](unsigned load) { return offset_of(load) < end * Width; };

  // An input that is out of step comes an element at a time. L1 serves all but the first of them.
  const auto whole = [&](unsigned load) { return Loaded::load(input + offset_of(load)); };
  const auto in_parts = [&](unsigned load) {
    return Loaded::load_part(input + offset_of(load), 0, Width);
  };
  const auto loaded = is_aligned_for<Loaded>(input) ? load_share<kLoads>(inside, whole)
                                                    : load_share<kLoads>(inside, in_parts);

  const RowAndIndex corner = RowAndIndex::of(start, length);
  if (end > 0 && corner.index + std::size_t{end} * Width <= length) {
    const auto line = job.lines(corner.row);
#pragma unroll
    for (unsigned load = 0; load < kLoads; ++load) {
      const auto gradients = gradients_of(loaded[load], line, corner.index + offset_of(load));
      if (inside(load)) rounded_vector<T>(gradients).store(output + offset_of(load));
    }
  } else {
#pragma unroll
    for (unsigned load = 0; load < kLoads; ++load) {
      if (!inside(load)) continue;
      const auto [row, index] = corner.after(offset_of(load), length);
      auto gradients = gradients_of(loaded[load], job.lines(row), index);
      if (const unsigned own = clamped(length - index, 0, Width); Width > 1 && own < Width) {
        const auto next = gradients_of(loaded[load], job.lines(row + 1), index - length);
#pragma unroll
        for (unsigned item = 1; item < Width; ++item) {
          if (item >= own) gradients[item] = next[item];
        }
      }
      rounded_vector<T>(gradients).store(output + offset_of(load));
    }
  }

  if (Width > 1 && blockIdx.x == 0 && threadIdx.x < span.loose_count()) {
    const std::size_t place = span.place_of_loose(threadIdx.x);
    const auto [row, index] = RowAndIndex::of(place, length);
    const auto line = job.lines(row);
    job.output[place] = convert<T>(line.at(widen(job.input[place]), index == line.target));
  }
}

/// Each matrix is cut into `bands`. In a band, threads stand `across` side by side, in `down` rows.
struct BandPlan {
  std::size_t across;
  std::size_t bands;
  unsigned down;
};

/// A thread keeps a vector of columns for several rows, so that it reads each line's facts once.
template <unsigned Width, typename T, typename Lines>
__global__ void __launch_bounds__(tuning::ScaledShares::kThreads)
    scale_shares_of_columns(ScaledShares<T, Lines> job, BandPlan plan) {
  using Tuning = tuning::ScaledShares;
  using Loaded = Vector<T, Width>;
  const Axis& axis = job.axis;
  const std::size_t thread = std::size_t{blockIdx.x} * Tuning::kThreads + threadIdx.x;
  const auto [rank, side] = RowAndIndex::of(thread, plan.across);
  const auto [all_bands, level] = RowAndIndex::of(rank, plan.down);
  const auto [matrix, band] = RowAndIndex::of(all_bands, plan.bands);
  const unsigned height = plan.down * Tuning::kRowsEach;
  const std::size_t top = band * height + level;
  if (matrix >= axis.outer || top >= axis.length) return;

  const std::size_t first_line = matrix * axis.inner + side * Width;
  const auto lines = array_of<Width>([&](unsigned item) { return job.lines(first_line + item); });
  const auto targets =
      array_of<Width>([&](unsigned item) { return lines[item].target_after(top, height); });
  const unsigned rows = clamped(axis.length - top, 0, height);
  const std::size_t start = (matrix * axis.length + top) * axis.inner + side * Width;
  const T* input = job.input + start;

#pragma unroll 1
  for (unsigned first = 0; first < rows; first += Tuning::kRowsInFlight * plan.down) {
    const auto row_of = [&](unsigned load) { return first + load * plan.down; };
    const auto loaded = load_rows<Loaded, Tuning::kRowsInFlight>(
        input, plan.down * axis.inner, [&](unsigned load) { return row_of(load) < rows; });
#pragma unroll
    for (unsigned load = 0; load < Tuning::kRowsInFlight; ++load) {
      const unsigned row = row_of(load);
      const auto gradients = array_of<Width>([&](unsigned item) {
        return lines[item].at(loaded[load].widened(item), row == targets[item]);
      });
      if (row < rows) rounded_vector<T>(gradients).store(job.output + start + row * axis.inner);
    }
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
