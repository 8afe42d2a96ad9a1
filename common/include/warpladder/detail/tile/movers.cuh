// The ways in which a tile comes and goes. With these, a kernel reads as load, combine, store.
#pragma once

#include <cuda_runtime.h>

#include <warpladder/detail/blocks/shuffle.cuh>
#include <warpladder/detail/blocks/vector.cuh>

namespace warpladder::detail {

/// One thing for each of a tile's arrays, which may differ in type.
template <typename... Things>
struct Several {
  template <typename Use, typename... Earlier>
  __device__ auto apply(Use use, const Earlier&... earlier) const {
    return use(earlier...);
  }
};

template <typename First, typename... Rest>
struct Several<First, Rest...> {
  First first;
  Several<Rest...> rest;

  /// `use(first, second, ...)`.
  template <typename Use, typename... Earlier>
  __device__ auto apply(Use use, const Earlier&... earlier) const {
    return rest.apply(use, earlier..., first);
  }

  [[nodiscard]] __host__ __device__ const auto& last() const {
    if constexpr (sizeof...(Rest) == 0) {
      return first;
    } else {
      return rest.last();
    }
  }

  /// What `change` makes of each, in their order.
  template <typename Change>
  __device__ auto map(Change change) const {
    using Changed = Several<decltype(change(first)), decltype(change(Rest{}))...>;
    if constexpr (sizeof...(Rest) == 0) {
      return Changed{change(first), {}};
    } else {
      return Changed{change(first), rest.map(change)};
    }
  }
};

template <typename Pointer>
using ElementAt = std::remove_cv_t<std::remove_pointer_t<Pointer>>;

/// Whether each array has a whole vector of `Width` elements at `shift`.
template <unsigned Width, typename First, typename... Rest>
bool have_vectors(const Several<const First*, Rest...>& arrays, std::ptrdiff_t shift = 0) {
  if constexpr (sizeof...(Rest) > 0) {
    if (!have_vectors<Width>(arrays.rest, shift)) return false;
  }
  return is_aligned_for<VectorOrElement<First, Width, true>>(arrays.first + shift);
}

/// A thread's share of a tile, into registers: `load(index)` wherever `inside(index)`, and zeros
/// elsewhere. Every load is issued before the first is used.
template <unsigned Count, typename Inside, typename Load>
__device__ __forceinline__ auto load_share(Inside inside, Load load) {
  Array<decltype(load(0U)), Count> loaded = {};
#pragma unroll
  for (unsigned index = 0; index < Count; ++index) {
    if (inside(index)) loaded[index] = load(index);
  }
  return loaded;
}

/// The same for places `first`, `first + step` and so on below `end`, by `load(place)`.
template <unsigned Count, typename Load>
__device__ __forceinline__ auto load_striped(unsigned first, unsigned step, unsigned end,
                                             Load load) {
  return load_share<Count>([&](unsigned index) { return first + index * step < end; },
                           [&](unsigned index) { return load(first + index * step); });
}

/// The same for a vector of each of some rows. `address` moves on past them.
template <typename Loaded, unsigned Count, bool Once = false, typename T, typename Pitch,
          typename Inside>
__device__ __forceinline__ auto load_rows(const T*& address, Pitch pitch, Inside inside) {
  Array<Loaded, Count> loaded = {};
#pragma unroll
  for (unsigned row = 0; row < Count; ++row, address += pitch) {
    if (inside(row)) loaded[row] = Once ? Loaded::stream(address) : Loaded::load(address);
  }
  return loaded;
}

/// A lane's vectors, a warp's width apart, from `offset` in a tile of `size` elements. Unless they
/// are `Wide`, the tile may have any alignment.
template <unsigned Vectors, unsigned Width, bool Wide, typename T>
__device__ auto load_warp_tile(const T* tile, unsigned offset, unsigned size, bool is_whole) {
  using Loaded = VectorOrElement<T, Width, Wide>;
  const auto at = [&](unsigned index) { return offset + index * kWarpSize * Width; };
  if (is_whole)
    return array_of<Vectors>([&](unsigned index) { return Loaded::load(tile + at(index)); });
  return array_of<Vectors>([&](unsigned index) {
    return Loaded::load_part(tile + at(index), 0, size - lesser(size, at(index)));
  });
}

/// `count` elements that a warp has lined up in shared memory, out to any place.
template <typename T>
__device__ void store_packed(T* to, const T* from, unsigned count) {
  // Each store then fills whole cache lines.
  const unsigned lead = reinterpret_cast<std::uintptr_t>(to) / sizeof(T) % kWarpSize;
  unsigned index = lane_number() - lead;
  if (index < count) to[index] = from[index];
#pragma unroll 4
  for (index += kWarpSize; index < count; index += kWarpSize) to[index] = from[index];
}

/// The same for up to `Vectors` aligned vectors of each lane.
template <unsigned Vectors, typename T>
__device__ void store_span(T* to, const T* from, unsigned count) {
  constexpr unsigned kWidth = kFullWidth<T>;
  if (count < Vectors * kWarpSize * kWidth) return store_packed(to, from, count);
#pragma unroll
  for (unsigned index = 0; index < Vectors; ++index) {
    const unsigned place = (index * kWarpSize + lane_number()) * kWidth;
    Vector<T, kWidth, kVectorBytes>::load(from + place).store(to + place);
  }
}

}  // namespace warpladder::detail
