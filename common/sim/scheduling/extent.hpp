#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpladder_sim {

inline std::uint64_t volume(dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }

/// The position of the `index`th item when x runs fastest.
inline uint3 unravel(std::uint64_t index, dim3 size) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

inline std::uint64_t ravel(uint3 at, dim3 size) {
  return (std::uint64_t{at.z} * size.y + at.y) * size.x + at.x;
}

inline dim3 clusters_in(const Shape& shape) {
  return {shape.grid.x / shape.cluster.x, shape.grid.y / shape.cluster.y,
          shape.grid.z / shape.cluster.z};
}

}  // namespace warpladder_sim
