// Copies between any two layouts of one shape. The library's kernels take only dense arrays.
#pragma once

#include <warpladder/detail/elements/numbers.hpp>

#include "binding.hpp"

namespace ladder::bindings {

/// Strides are in elements, and may be negative or zero.
struct Dimension {
  std::size_t size;
  std::ptrdiff_t from_stride;
  std::ptrdiff_t to_stride;
};

/// The innermost dimension comes first. None is of size 1, so 36 hold the largest array.
struct Dimensions {
  std::size_t elements;
  std::size_t count;
  Dimension each[36];
};

inline constexpr unsigned kCopyThreads = 256;
inline constexpr unsigned kCopiesEach = 4;

template <typename Index, typename From, typename To>
__global__ void copy_strided(const From* from, To* to, const Dimensions dimensions) {
  const std::size_t first = std::size_t{blockIdx.x} * kCopyThreads * kCopiesEach + threadIdx.x;
  From values[kCopiesEach] = {};
  std::ptrdiff_t places[kCopiesEach] = {};
#pragma unroll
  for (unsigned copy = 0; copy < kCopiesEach; ++copy) {
    if (first + copy * kCopyThreads >= dimensions.elements) break;
    auto rest = static_cast<Index>(first + copy * kCopyThreads);
    std::ptrdiff_t source = 0;
    for (unsigned level = 0; level < dimensions.count; ++level) {
      const Dimension dimension = dimensions.each[level];
      const Index above = level + 1 < dimensions.count ? rest / Index(dimension.size) : 0;
      const auto index = static_cast<std::ptrdiff_t>(rest - above * Index(dimension.size));
      source += index * dimension.from_stride;
      places[copy] += index * dimension.to_stride;
      rest = above;
    }
    values[copy] = from[source];
  }
#pragma unroll
  for (unsigned copy = 0; copy < kCopiesEach; ++copy) {
    if (first + copy * kCopyThreads < dimensions.elements) {
      to[places[copy]] = static_cast<To>(values[copy]);
    }
  }
}

template <typename From, typename To>
cudaError_t copy(Call& call, const From* from, To* to, Dimensions dimensions) {
  const auto blocks =
      static_cast<unsigned>(detail::divide_up(dimensions.elements, kCopyThreads * kCopiesEach));
  // Dividing 64 bits takes several times as long.
  const auto kernel = dimensions.elements <= UINT32_MAX ? copy_strided<std::uint32_t, From, To>
                                                        : copy_strided<std::uint64_t, From, To>;
  kernel<<<blocks, kCopyThreads, 0, call.stream>>>(from, to, dimensions);
  return cudaGetLastError();
}

}  // namespace ladder::bindings
