// Checks the arguments of a gradient that is made of a line's shares, and picks its kernel.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/kernels/scaled_shares.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <unsigned Width, typename T, typename Lines>
void launch_scaled_shares(const ScaledShares<T, Lines>& job, cudaStream_t stream) {
  using Tuning = tuning::ScaledShares;
  const auto [outer, length, inner] = job.axis;
  if (inner == 1) {
    const VectorSpan<T, Width> span(job.output, outer * length);
    const std::size_t tiles = divide_up(span.vector_count(), Tuning::kThreads * Tuning::kLoads);
    scale_shares_of_rows<<<clamped(tiles, 1, UINT32_MAX), Tuning::kThreads, 0, stream>>>(job, span);
    return;
  }

  // Narrow rows lie side by side in a warp, so that it still moves neighbouring vectors.
  const std::size_t across = inner / Width;
  const unsigned most_down = clamped(divide_up(length, Tuning::kRowsEach), 1, kWarpSize);
  const unsigned down = clamped(kWarpSize / across, 1, most_down);
  const BandPlan plan{across, divide_up(length, std::size_t{down} * Tuning::kRowsEach), down};
  const auto blocks =
      static_cast<unsigned>(divide_up(outer * plan.bands * down * across, Tuning::kThreads));
  scale_shares_of_columns<Width><<<blocks, Tuning::kThreads, 0, stream>>>(job, plan);
}

template <typename T, typename Lines>
cudaError_t scale_shares(const T* input, Axis axis, const Lines& lines, T* output,
                         cudaStream_t stream) {
  if (axis.outer == 0 || axis.length == 0 || axis.inner == 0) return cudaSuccess;
  if (input == nullptr || output == nullptr || !lines.is_complete() || is_too_large(axis)) {
    return cudaErrorInvalidValue;
  }

  constexpr unsigned kWidth = kFullWidth<T>;
  const bool are_aligned =
      is_aligned_for<Vector<T, kWidth>>(input) && is_aligned_for<Vector<T, kWidth>>(output);
  const ScaledShares<T, Lines> job{input, output, axis, lines};
  if (axis.inner == 1 ? axis.length >= kWidth : axis.inner % kWidth == 0 && are_aligned) {
    launch_scaled_shares<kWidth>(job, stream);
  } else {
    launch_scaled_shares<1>(job, stream);
  }
  return cudaGetLastError();
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
