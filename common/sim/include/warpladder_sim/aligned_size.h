#pragma once

#include <cstddef>
#include <type_traits>

namespace cuda {

template <std::size_t Alignment>
struct aligned_size_t {
  static constexpr std::size_t align = Alignment;
  std::size_t value;

  explicit constexpr aligned_size_t(std::size_t size) : value(size) {}
  constexpr operator std::size_t() const { return value; }
};

}  // namespace cuda

namespace warpladder_sim {

template <typename Size>
inline constexpr std::size_t kPromisedAlignment = 1;
template <std::size_t Alignment>
inline constexpr std::size_t kPromisedAlignment<cuda::aligned_size_t<Alignment>> = Alignment;

/// What a copy may assume, from the type of its elements and that of its size.
template <typename T, typename Size,
          std::size_t OfType = alignof(std::conditional_t<std::is_void_v<T>, char, T>)>
inline constexpr std::size_t kCopyAlignment =
    OfType > kPromisedAlignment<Size> ? OfType : kPromisedAlignment<Size>;

/// A copy between pointers of two types is one of bytes.
template <typename To, typename From>
using CopiedType = std::conditional_t<std::is_same_v<To, From>, To, void>;

/// The group of a copy that names none.
struct OneThread {
  static unsigned thread_rank() { return 0; }
  static unsigned size() { return 1; }
};

}  // namespace warpladder_sim
