#pragma once

#include <warpladder/sort.cuh>
#include <warpladder/unique.cuh>

#include "binding.hpp"

namespace ladder::bindings {

struct SortedRows {
  std::size_t rows;
  std::size_t length;
  Flag descending;

  [[nodiscard]] warpladder::SortOptions options() const { return {descending != 0, rows}; }
};

template <typename Key>
cudaError_t sort(Call& call, const Key* keys, Key* sorted, SortedRows shape) {
  const std::size_t bytes = warpladder::sort_scratch_bytes<Key>(shape.length, shape.rows);
  return warpladder::sort(keys, shape.length, sorted, shape.options(), {call.borrow(bytes), bytes},
                          call.stream);
}

template <typename Key>
cudaError_t argsort(Call& call, const Key* keys, std::int64_t* indices, SortedRows shape) {
  const std::size_t bytes =
      warpladder::argsort_scratch_bytes<Key, std::int64_t>(shape.length, shape.rows);
  return warpladder::argsort(keys, shape.length, indices, shape.options(),
                             {call.borrow(bytes), bytes}, call.stream);
}

template <typename Key, typename Value>
cudaError_t sort_pairs(Call& call, const Key* keys, const Value* values, Key* sorted_keys,
                       Value* sorted_values, SortedRows shape) {
  const std::size_t bytes = warpladder::sort_scratch_bytes<Key, Value>(shape.length, shape.rows);
  return warpladder::sort_pairs(keys, values, shape.length, sorted_keys, sorted_values,
                                shape.options(), {call.borrow(bytes), bytes}, call.stream);
}

template <typename Key>
cudaError_t unique(Call& call, const Key* sorted, Key* values, std::uint64_t* counts,
                   std::size_t* found, std::size_t count) {
  return warpladder::unique(sorted, count, values, counts, found,
                            call.workspace(warpladder::unique_scratch_bytes(count)), call.stream);
}

}  // namespace ladder::bindings
