// How many elements fall into each bin. The counts are overwritten, and need no scratch memory.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/calls/resident_blocks.hpp>
#include <warpladder/detail/kernels/histogram.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {

/// `count` bins of one width. Each takes in its lower edge, and the last its upper edge too.
struct EvenBins {
  std::size_t count = 0;
  double low = 0;
  double high = 0;
};

namespace detail {
inline namespace WARPLADDER_TARGET {

inline constexpr std::size_t kMostBins = std::size_t{1} << 30;

template <typename Edge>
bool are_usable(EvenBins bins) {
  constexpr double kMost = std::numeric_limits<Edge>::max();
  return bins.count > 0 && bins.count <= kMostBins && -kMost <= bins.low && bins.low < bins.high &&
         bins.high <= kMost && std::isfinite(bins.high - bins.low);
}

/// In a block's shared memory: a power of two, or zero if not even one fits.
constexpr unsigned copies_of(std::size_t bins) {
  const std::size_t room = tuning::Histogram::kCounters / bins;
  return room == 0 ? 0 : power_within(room, kWarpSize);
}

template <typename Edge, typename Step = double>
EdgeBins<Edge, Step> edges_of(EvenBins bins) {
  using Limits = std::numeric_limits<Edge>;
  const auto count = static_cast<unsigned>(bins.count);
  const double width = bins.high - bins.low;
  const double scale = count / width;
  const double largest = std::max({-bins.low, bins.high, double{Limits::min()}});
  const double margin = 4.0 * count * Limits::epsilon() * (1 + largest / width);
  const bool guesses =
      width < Limits::max() / 2 && Limits::min() < scale && scale < Limits::max() && margin < count;
  return {count,
          copies_of(count),
          static_cast<Step>(bins.low),
          (static_cast<Step>(bins.high) - static_cast<Step>(bins.low)) / static_cast<Step>(count),
          static_cast<Edge>(bins.low),
          static_cast<Edge>(bins.high),
          guesses ? static_cast<Edge>(scale) : 0,
          guesses ? static_cast<Edge>(margin) : Limits::infinity()};
}

template <typename T, typename Bins>
cudaError_t launch_histogram(const T* input, std::size_t count, Bins bins, std::uint64_t* counts,
                             cudaStream_t stream) {
  using Tuning = tuning::Histogram;
  if (counts == nullptr || (input == nullptr && count > 0) || count > kMostElements) {
    return cudaErrorInvalidValue;
  }
  unsigned resident = 0;
  cudaError_t status = count_resident_blocks(count_in_bins<T, Bins>, Tuning::kThreads,
                                             Tuning::kBlocksEach, resident);
  if (status == cudaSuccess) {
    status = reported(cudaMemsetAsync(counts, 0, bins.count * sizeof(std::uint64_t), stream));
  }
  if (status != cudaSuccess || count == 0) return status;

  const VectorSpan<T> span(input, count);
  const std::size_t tiles = divide_up(span.vector_count(), Tuning::kThreads * Tuning::kLoads);
  const auto against_wrapping = static_cast<unsigned>(divide_up(count, std::size_t{1} << 31));
  const unsigned blocks = std::max(against_wrapping, clamped(tiles, 1, resident));
  count_in_bins<<<blocks, Tuning::kThreads, 0, stream>>>(
      span, bins, reinterpret_cast<unsigned long long*>(counts));
  return cudaGetLastError();
}

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// How often each of the 256 values occurs.
template <typename T>
[[nodiscard]] cudaError_t histogram(const T* input, std::size_t count, std::uint64_t* counts,
                                    cudaStream_t stream = nullptr) {
  static_assert(std::is_same_v<T, std::uint8_t>, "any type but std::uint8_t needs EvenBins");
  return detail::launch_histogram(input, count, detail::ByteBins{}, counts, stream);
}

/// As numpy.histogram counts. NaN, and whatever lies outside the bins, is left out.
template <typename T>
[[nodiscard]] cudaError_t histogram(const T* input, std::size_t count, EvenBins bins,
                                    std::uint64_t* counts, cudaStream_t stream = nullptr) {
  static_assert(detail::kIsNumber<T> && sizeof(T) <= 8, "a histogram takes numbers");
  using Edge = std::conditional_t<std::is_same_v<AccumulatorOf<T>, float>, float, double>;
  if (!detail::are_usable<Edge>(bins)) return cudaErrorInvalidValue;
  return detail::launch_histogram(input, count, detail::edges_of<Edge>(bins), counts, stream);
}

/// The same two, in the form that every call has.
template <typename T>
[[nodiscard]] cudaError_t histogram(const T* input, std::size_t count, std::uint64_t* counts,
                                    Workspace& workspace, cudaStream_t stream = nullptr) {
  if (workspace.status() != cudaSuccess) return workspace.status();
  return histogram(input, count, counts, stream);
}

template <typename T>
[[nodiscard]] cudaError_t histogram(const T* input, std::size_t count, EvenBins bins,
                                    std::uint64_t* counts, Workspace& workspace,
                                    cudaStream_t stream = nullptr) {
  if (workspace.status() != cudaSuccess) return workspace.status();
  return histogram(input, count, bins, counts, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
