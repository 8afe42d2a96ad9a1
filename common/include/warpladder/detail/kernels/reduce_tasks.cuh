// What the reduction kernels load, combine and store. A task provides:
//   input              a VectorSpan, which loads the vectors and says what is loose
//   identity, reduce   how values combine
//   add                fold one vector into a thread's value, in rising order
//   value_at           the value of one loose element
//   finish             turn the last value into the result
//   kLoads             loads in flight per thread
//   kBlocksEach        blocks to a multiprocessor
// For a reduction down columns, which reads the input in its own way, it also provides:
//   enter, leave       the value of an element at some index; the result from such values
// If its values are large, or costly to combine, it provides in place of `enter`:
//   add_batch          fold several elements of one column into a thread's value
//   ColumnTuning       its own tuning::ReduceColumns
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/elements/convert.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A thread's share of one tile: vectors `index`, `index + step` and so on, up to `end`, all
/// counted from vector `first`.
template <unsigned Loads, bool Once = false, typename Task, typename Value>
__device__ Value add_tile(Task& task, Value value, std::size_t first, unsigned index, unsigned step,
                          unsigned end) {
  const auto loaded = load_striped<Loads>(index, step, end, [&](unsigned place) {
    return task.input.template load<Once>(first, place);
  });
#pragma unroll
  for (unsigned load = 0; load < Loads; ++load) {
    const unsigned place = index + load * step;
    if (place < end) value = task.add(value, loaded[load], first + place);
  }
  return value;
}

template <typename Task, typename Value>
__device__ Value add_loose(Task& task, Value value, unsigned index) {
  if (index >= task.input.loose_count()) return value;
  return task.reduce(value, task.value_at(task.input.place_of_loose(index)));
}

template <typename T, typename Value, typename Reduce, typename Transform, typename Result = Value>
struct ArrayTask {
  static constexpr unsigned kLoads = tuning::ReduceFlat::kLoads;
  static constexpr unsigned kBlocksEach = tuning::ReduceFlat::kBlocksEach<Value>;
  using Loaded = typename VectorSpan<T>::Loaded;

  VectorSpan<T> input;
  Value identity;
  Reduce reduce;
  Transform transform;

  __device__ Value add(Value value, const Loaded& loaded, std::size_t /*place*/) {
    const auto items = loaded.unpack();
    Value folded = enter(items[0]);
#pragma unroll
    for (unsigned item = 1; item < VectorSpan<T>::kWidth; ++item) {
      folded = reduce(folded, enter(items[item]));
    }
    return reduce(value, folded);
  }

  __device__ Value enter(const T& element, std::size_t /*index*/ = 0) {
    return convert<Value>(transform(element));
  }
  __device__ Value value_at(std::size_t place) { return enter(input.elements()[place]); }
  [[nodiscard]] __device__ Result leave(Value value) const { return convert<Result>(value); }
  [[nodiscard]] __device__ Result finish(Value value) const { return leave(value); }
};

/// Two arrays advance together, so the one with the larger elements sets the width.
template <typename Left, typename Right>
inline constexpr unsigned kPairWidth = lesser(kSpanWidth<Left>, kSpanWidth<Right>);

/// Whether `right` meets a vector boundary at the same element as `left`.
template <typename Left, typename Right>
bool in_step(const Left* left, const Right* right) {
  constexpr unsigned kWidth = kPairWidth<Left, Right>;
  return reinterpret_cast<std::uintptr_t>(left) / sizeof(Left) % kWidth ==
         reinterpret_cast<std::uintptr_t>(right) / sizeof(Right) % kWidth;
}

/// Unless the arrays are `InStep`, the right one is read an element at a time. L1 serves all but
/// the first of those loads, so memory is still read once.
template <bool InStep, typename Left, typename Right, unsigned Width = kPairWidth<Left, Right>>
struct PairSpan : VectorSpan<Left, Width> {
  struct Loaded {
    Vector<Left, Width> left;
    Vector<Right, Width> right;
  };

  const Right* right;

  template <bool Once>
  [[nodiscard]] __device__ Loaded load(std::size_t first, unsigned index) const {
    using Rights = Vector<Right, Width>;
    const Right* items = right + this->head() + first * Width + std::size_t{index} * Width;
    return {VectorSpan<Left, Width>::template load<Once>(first, index),
            InStep ? Rights::load(items) : Rights::load_part(items, 0, Width)};
  }
};

template <bool InStep, typename Left, typename Right, typename Value, typename Reduce,
          typename Transform>
struct PairTask {
  static constexpr unsigned kLoads = tuning::ReduceFlat::kLoads / 2;
  static constexpr unsigned kBlocksEach = InStep ? tuning::ReduceFlat::kBlocksEach<Value> : 1;
  using Loaded = typename PairSpan<InStep, Left, Right>::Loaded;

  PairSpan<InStep, Left, Right> input;
  Value identity;
  Reduce reduce;
  Transform transform;

  __device__ Value add(Value value, const Loaded& loaded, std::size_t /*place*/) {
    const auto lefts = loaded.left.unpack();
    const auto rights = loaded.right.unpack();
    auto folded = convert<Value>(transform(lefts[0], rights[0]));
#pragma unroll
    for (unsigned item = 1; item < kPairWidth<Left, Right>; ++item) {
      folded = reduce(folded, convert<Value>(transform(lefts[item], rights[item])));
    }
    return reduce(value, folded);
  }

  __device__ Value value_at(std::size_t place) {
    return convert<Value>(transform(input.elements()[place], input.right[place]));
  }

  [[nodiscard]] __device__ Value finish(Value value) const { return value; }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
