// Stable sorts of numbers. As in NumPy, -0 equals 0, and every NaN is largest. Keys keep their
// bits. An output may be its input, but must not otherwise overlap anything.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <limits>
#include <type_traits>
#include <warpladder/detail/calls/sort.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder {

struct SortOptions {
  /// Equal keys still keep their order.
  bool descending = false;
  /// So many rows of `count` follow each other, and each is sorted by itself.
  std::size_t rows = 1;
};

/// Device memory for one call at a time, at any alignment and with anything in it. A sort needs
/// room for a copy of its input, which a Workspace would have to clear.
struct SortScratch {
  void* memory;
  std::size_t bytes;
};

namespace detail {
inline namespace WARPLADDER_TARGET {

/// With no scratch memory, it allocates what it needs.
template <typename Key, typename Value>
cudaError_t sort_rows(const Key* keys, const Value* values, std::size_t count, Key* sorted_keys,
                      Value* sorted_values, SortOptions options, const SortScratch* scratch,
                      cudaStream_t stream) {
  static_assert(std::is_trivial_v<Value> || kIsHalf<Value>, "a value must be a trivial type");
  static_assert(sizeof(Value) <= 16, "a value may take at most 16 bytes");
  using Job = SortJob<Key, Value>;
  const Job job{{options.descending},
                reinterpret_cast<const typename Job::Bits*>(keys),
                values,
                reinterpret_cast<typename Job::Bits*>(sorted_keys),
                sorted_values,
                options.rows,
                count};
  if (scratch != nullptr) return launch_sort(job, scratch->memory, scratch->bytes, stream);
  const std::size_t bytes = sort_bytes<Job>(options.rows, count, sorted_keys != nullptr);
  if (bytes == 0) return launch_sort(job, nullptr, 0, stream);
  Workspace owner = WorkspaceLayout::temporary(bytes, stream, /*clears=*/false);
  if (owner.status() != cudaSuccess) return owner.status();
  return launch_sort(job, WorkspaceLayout::extra<std::byte>(owner), bytes, stream);
}

template <typename Key, typename Value>
cudaError_t sort_pairs(const Key* keys, const Value* values, std::size_t count, Key* sorted_keys,
                       Value* sorted_values, SortOptions options, const SortScratch* scratch,
                       cudaStream_t stream) {
  if ((values == nullptr || sorted_keys == nullptr) && count > 0 && options.rows > 0)
    return cudaErrorInvalidValue;
  return sort_rows(keys, values, count, sorted_keys, sorted_values, options, scratch, stream);
}

template <typename Key, typename Index>
cudaError_t argsort(const Key* keys, std::size_t count, Index* indices, SortOptions options,
                    const SortScratch* scratch, cudaStream_t stream) {
  static_assert(std::is_integral_v<Index>, "the indices must be integers");
  if (count > 0 && count - 1 > static_cast<std::size_t>(std::numeric_limits<Index>::max()))
    return cudaErrorInvalidValue;
  return sort_rows<Key, Index>(keys, nullptr, count, nullptr, indices, options, scratch, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace detail

inline namespace WARPLADDER_TARGET {

/// The bytes of a SortScratch for `sort`, or with a `Value` for `sort_pairs`. Short rows need none.
template <typename Key, typename Value = detail::NoValue>
constexpr std::size_t sort_scratch_bytes(std::size_t count, std::size_t rows = 1) {
  return detail::sort_bytes<detail::SortJob<Key, Value>>(rows, count, true);
}

template <typename Key, typename Index>
constexpr std::size_t argsort_scratch_bytes(std::size_t count, std::size_t rows = 1) {
  return detail::sort_bytes<detail::SortJob<Key, Index>>(rows, count, false);
}

template <typename Key>
[[nodiscard]] cudaError_t sort(const Key* keys, std::size_t count, Key* sorted, SortOptions options,
                               const SortScratch& scratch, cudaStream_t stream = nullptr) {
  return detail::sort_rows<Key, detail::NoValue>(keys, nullptr, count, sorted, nullptr, options,
                                                 &scratch, stream);
}

/// The same, with scratch memory that is allocated and freed in stream order.
template <typename Key>
[[nodiscard]] cudaError_t sort(const Key* keys, std::size_t count, Key* sorted,
                               SortOptions options = {}, cudaStream_t stream = nullptr) {
  return detail::sort_rows<Key, detail::NoValue>(keys, nullptr, count, sorted, nullptr, options,
                                                 nullptr, stream);
}

/// Each value goes where its key does.
template <typename Key, typename Value>
[[nodiscard]] cudaError_t sort_pairs(const Key* keys, const Value* values, std::size_t count,
                                     Key* sorted_keys, Value* sorted_values, SortOptions options,
                                     const SortScratch& scratch, cudaStream_t stream = nullptr) {
  return detail::sort_pairs(keys, values, count, sorted_keys, sorted_values, options, &scratch,
                            stream);
}

template <typename Key, typename Value>
[[nodiscard]] cudaError_t sort_pairs(const Key* keys, const Value* values, std::size_t count,
                                     Key* sorted_keys, Value* sorted_values,
                                     SortOptions options = {}, cudaStream_t stream = nullptr) {
  return detail::sort_pairs(keys, values, count, sorted_keys, sorted_values, options, nullptr,
                            stream);
}

/// For each place in a sorted row, the index that its key had in the row.
template <typename Key, typename Index>
[[nodiscard]] cudaError_t argsort(const Key* keys, std::size_t count, Index* indices,
                                  SortOptions options, const SortScratch& scratch,
                                  cudaStream_t stream = nullptr) {
  return detail::argsort(keys, count, indices, options, &scratch, stream);
}

template <typename Key, typename Index>
[[nodiscard]] cudaError_t argsort(const Key* keys, std::size_t count, Index* indices,
                                  SortOptions options = {}, cudaStream_t stream = nullptr) {
  return detail::argsort(keys, count, indices, options, nullptr, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder
