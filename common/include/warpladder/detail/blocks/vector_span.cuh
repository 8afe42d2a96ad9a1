#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/blocks/vector.cuh>
#include <warpladder/detail/target.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// Only a type aligned to its own size is sure to meet a 16-byte boundary between two elements.
template <typename T>
inline constexpr unsigned kSpanWidth = sizeof(T) == alignof(T) ? kFullWidth<T> : 1;

/// An array seen as whole, aligned vectors, plus the few loose elements before and after them.
template <typename T, unsigned Width = kSpanWidth<T>>
class VectorSpan {
 public:
  static constexpr unsigned kWidth = Width;
  using Loaded = Vector<T, Width>;

  __host__ __device__ VectorSpan(const T* elements, std::size_t count) : elements_(elements) {
    const std::size_t gap = (0 - reinterpret_cast<std::uintptr_t>(elements)) % Loaded::kAlignment;
    head_ = static_cast<unsigned>(lesser(gap / sizeof(T), count));
    vector_count_ = (count - head_) / Width;
    loose_count_ = static_cast<unsigned>(count - vector_count_ * Width);
  }

  [[nodiscard]] __host__ __device__ std::size_t vector_count() const { return vector_count_; }
  [[nodiscard]] __device__ unsigned loose_count() const { return loose_count_; }
  [[nodiscard]] __device__ std::size_t count() const {
    return vector_count_ * Width + loose_count_;
  }
  /// The number of elements before the first vector.
  [[nodiscard]] __host__ __device__ unsigned head() const { return head_; }
  [[nodiscard]] __host__ __device__ const T* elements() const { return elements_; }

  /// Vector `first + index`. A tile's loads share `first`, and 32 bits are enough for the rest.
  template <bool Once = false>
  [[nodiscard]] __device__ Loaded load(std::size_t first, unsigned index) const {
    const T* address = elements_ + head_ + first * Width + std::size_t{index} * Width;
    return Once ? Loaded::stream(address) : Loaded::load(address);
  }

  /// Where in the array a loose element lies.
  [[nodiscard]] __device__ std::size_t place_of_loose(unsigned index) const {
    return index < head_ ? index : index + vector_count_ * Width;
  }

  [[nodiscard]] __device__ T loose(unsigned index) const {
    return elements_[place_of_loose(index)];
  }

 private:
  const T* elements_;
  std::size_t vector_count_ = 0;
  unsigned head_ = 0;
  unsigned loose_count_ = 0;
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
