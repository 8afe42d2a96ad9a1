#pragma once

#include <cstddef>

namespace warpladder {

/// Segment i is the elements from `offsets[i]` up to `offsets[i + 1]`.
template <typename Offset>
struct Segments {
  const Offset* offsets = nullptr;  ///< on the device: `count + 1` integers that never fall
  std::size_t count = 0;
  std::size_t length = 0;  ///< of the input
  /// Above 1, the input is a matrix of `length` rows, and each of its columns is taken by itself.
  std::size_t width = 1;
};

template <typename Offset, typename... Sizes>
Segments(const Offset*, Sizes...) -> Segments<Offset>;

}  // namespace warpladder
