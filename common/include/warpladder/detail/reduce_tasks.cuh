// What the single-pass kernel reduces. A task provides:
//   input              a VectorSpan, which says what is read in vectors and what is loose
//   identity, reduce   how values combine
//   load, add          fetch one vector; then fold it into a thread's value, in rising order
//   value_at           the value of one loose element
//   finish             turn the last value into the result
//   kLoads             calls of `load` in flight per thread
//   kBlocksEach        blocks to a multiprocessor: 4 leaves a thread 32 registers, 3 leaves it 40
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <warpladder/detail/reduce_plan.hpp>
#include <warpladder/detail/vector_span.cuh>

namespace warpladder::detail {

struct Unchanged {
  template <typename T>
  __device__ T operator()(T element) const {
    return element;
  }
};

template <typename T, typename Value, typename Reduce, typename Transform>
struct ArrayTask {
  static_assert(std::is_trivially_copyable_v<T>, "the input must be trivially copyable");
  static constexpr unsigned kLoads = kLoadsInFlight;
  static constexpr unsigned kBlocksEach = sizeof(Value) <= 8 ? 4 : 1;

  VectorSpan<T> input;
  Value identity;
  Reduce reduce;
  Transform transform;

  [[nodiscard]] __device__ Packed<T> load(std::size_t first, unsigned index) const {
    return Packed<T>::load(input.vectors() + first + index);
  }

  __device__ Value add(Value value, const Packed<T>& packed, std::size_t /*place*/) {
    const Vector<T> vector = packed.unpack();
    auto folded = static_cast<Value>(transform(vector.items[0]));
#pragma unroll
    for (unsigned item = 1; item < Vector<T>::kWidth; ++item) {
      folded = reduce(folded, static_cast<Value>(transform(vector.items[item])));
    }
    return reduce(value, folded);
  }

  __device__ Value value_at(std::size_t place) {
    return static_cast<Value>(transform(input.elements()[place]));
  }

  [[nodiscard]] __device__ Value finish(Value value) const { return value; }
};

/// Two arrays advance together, so the one with the larger elements sets the width.
template <typename Left, typename Right>
inline constexpr unsigned kPairWidth = std::min(kFullWidth<Left>, kFullWidth<Right>);

/// Whether `right` meets a vector boundary at the same element as `left`.
template <typename Left, typename Right>
bool in_step(const Left* left, const Right* right) {
  constexpr unsigned kWidth = kPairWidth<Left, Right>;
  return reinterpret_cast<std::uintptr_t>(left) / sizeof(Left) % kWidth ==
         reinterpret_cast<std::uintptr_t>(right) / sizeof(Right) % kWidth;
}

/// Unless the arrays are `InStep`, the right one is read an element at a time. L1 serves all but
/// the first of those loads, so memory is still read once.
template <bool InStep, typename Left, typename Right, typename Value, typename Reduce,
          typename Transform>
struct PairTask {
  static_assert(std::is_trivially_copyable_v<Left> && std::is_trivially_copyable_v<Right>,
                "the inputs must be trivially copyable");
  static constexpr unsigned kWidth = kPairWidth<Left, Right>;
  static constexpr unsigned kLoads = kLoadsInFlight / 2;
  static constexpr unsigned kBlocksEach = InStep && sizeof(Value) <= 8 ? 4 : 1;

  struct Vectors {
    Packed<Left, kWidth> left;
    Packed<Right, kWidth> right;
  };

  VectorSpan<Left, kWidth> input;
  const Right* right;
  Value identity;
  Reduce reduce;
  Transform transform;

  [[nodiscard]] __device__ Vectors load(std::size_t first, unsigned index) const {
    const Right* items = right + input.head() + first * kWidth + std::size_t{index} * kWidth;
    Vectors vectors{Packed<Left, kWidth>::load(input.vectors() + first + index), {}};
    if constexpr (InStep) {
      vectors.right = Packed<Right, kWidth>::load(items);
    } else {
      Vector<Right, kWidth> gathered;
#pragma unroll
      for (unsigned item = 0; item < kWidth; ++item) gathered.items[item] = items[item];
      memcpy(static_cast<void*>(&vectors.right), &gathered, sizeof(gathered));
    }
    return vectors;
  }

  __device__ Value add(Value value, const Vectors& vectors, std::size_t /*place*/) {
    const Vector<Left, kWidth> lefts = vectors.left.unpack();
    const Vector<Right, kWidth> rights = vectors.right.unpack();
    auto folded = static_cast<Value>(transform(lefts.items[0], rights.items[0]));
#pragma unroll
    for (unsigned item = 1; item < kWidth; ++item) {
      folded = reduce(folded, static_cast<Value>(transform(lefts.items[item], rights.items[item])));
    }
    return reduce(value, folded);
  }

  __device__ Value value_at(std::size_t place) {
    return static_cast<Value>(transform(input.elements()[place], right[place]));
  }

  [[nodiscard]] __device__ Value finish(Value value) const { return value; }
};

}  // namespace warpladder::detail
