#pragma once

#include <cstddef>
#include <cstdint>
#include <warpladder/axis.hpp>
#include <warpladder/detail/target.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// 275 GB of floats, and few enough that blocks and tiles can be numbered in 32 bits.
inline constexpr std::size_t kMostElements = std::size_t{1} << 36;

/// The three sizes may be large enough for their product to wrap around.
constexpr bool is_too_large(Axis axis) {
  if (axis.outer == 0 || axis.length == 0 || axis.inner == 0) return false;
  return axis.outer > kMostElements / axis.length / axis.inner;
}

/// In elements; zero if rows would overlap or an element would be split.
template <typename T>
constexpr std::ptrdiff_t pitch_of(std::size_t bytes, std::size_t columns) {
  if (bytes == 0) return static_cast<std::ptrdiff_t>(columns);
  const bool usable =
      bytes % sizeof(T) == 0 && bytes / sizeof(T) >= columns && bytes <= PTRDIFF_MAX;
  return usable ? static_cast<std::ptrdiff_t>(bytes / sizeof(T)) : 0;
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
