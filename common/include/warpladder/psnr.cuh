#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <warpladder/detail/calls/reduce_flat.cuh>
#include <warpladder/detail/kernels/psnr_task.cuh>
#include <warpladder/results.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder {
namespace detail {
inline namespace WARPLADDER_TARGET {

template <typename T, typename Result>
cudaError_t compare_images(const T* left, const T* right, std::size_t count, double peak,
                           Result* result, Workspace& workspace, cudaStream_t stream) {
  static_assert(std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t> ||
                    std::is_same_v<T, float> || std::is_same_v<T, double>,
                "samples must be uint8_t, uint16_t, float or double");
  const bool could_overflow = std::is_same_v<T, std::uint16_t> && count > std::size_t{1} << 32;
  const bool usable_peak = peak > 0 && peak <= std::numeric_limits<double>::max();
  if (left == nullptr || right == nullptr || count == 0 || could_overflow || !usable_peak) {
    return cudaErrorInvalidValue;
  }
  if (in_step(left, right)) {
    const PsnrTask<true, T> task(left, right, count, peak);
    return launch_reduction(task, result, workspace, stream);
  }
  const PsnrTask<false, T> task(left, right, count, peak);
  return launch_reduction</*Rare=*/true>(task, result, workspace, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// Writes the mean squared error and the peak signal-to-noise ratio of two images to `*result`.
///
/// Each image is `count` samples of uint8_t, uint16_t, float or double, with all channels pooled.
/// All pointers are on the device. Integer errors are added exactly; float differences are squared
/// and added in double. Gives cudaErrorInvalidValue for an empty image, a peak that is not positive
/// and finite, or more than 2^32 samples of uint16_t. Enqueues one kernel and returns.
template <typename T>
[[nodiscard]] cudaError_t psnr(const T* left, const T* right, std::size_t count, double peak,
                               Psnr* result, Workspace& workspace, cudaStream_t stream = nullptr) {
  return detail::compare_images(left, right, count, peak, result, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T>
[[nodiscard]] cudaError_t psnr(const T* left, const T* right, std::size_t count, double peak,
                               Psnr* result, cudaStream_t stream = nullptr) {
  Workspace workspace = detail::WorkspaceLayout::temporary(0, stream);
  return psnr(left, right, count, peak, result, workspace, stream);
}

/// With the peak of the type: 255, 65535, or 1 for floats.
template <typename T>
[[nodiscard]] cudaError_t psnr(const T* left, const T* right, std::size_t count, Psnr* result,
                               Workspace& workspace, cudaStream_t stream = nullptr) {
  return psnr(left, right, count, detail::kPeakOf<T>, result, workspace, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename T>
[[nodiscard]] cudaError_t psnr(const T* left, const T* right, std::size_t count, Psnr* result,
                               cudaStream_t stream = nullptr) {
  return psnr(left, right, count, detail::kPeakOf<T>, result, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
