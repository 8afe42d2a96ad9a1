// Sorts rows that one block can hold.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/detail/elements/key_order.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tile/ranking.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

struct NoValue {};

/// Each row is sorted by itself.
template <typename Key, typename SomeValue>
struct SortJob {
  using Bits = typename KeyOrder<Key>::Bits;
  using Value = SomeValue;
  static constexpr bool kHasValues = !std::is_same_v<Value, NoValue>;
  static constexpr unsigned kPasses = sizeof(Key);
  /// Keys and values take turns in the same shared memory.
  static constexpr unsigned kCellBytes = sizeof(Value) > sizeof(Key) ? sizeof(Value) : sizeof(Key);

  KeyOrder<Key> order;
  const Bits* keys;
  const Value* values;  ///< null for each key's index in its row
  Bits* sorted_keys;    ///< null if they are not wanted
  Value* sorted_values;
  std::size_t rows;
  std::size_t length;

  [[nodiscard]] __device__ Value value_at(std::size_t row_start, std::size_t index) const {
    if constexpr (std::is_integral_v<Value>) {
      if (values == nullptr) return static_cast<Value>(index);
    }
    if constexpr (kHasValues) {
      return values[row_start + index];
    } else {
      return {};
    }
  }

  __device__ void store(std::size_t place, Bits key, const Value& value) const {
    if (!kHasValues || sorted_keys != nullptr) sorted_keys[place] = key;
    if constexpr (kHasValues) sorted_values[place] = value;
  }
};

/// A thread has one key, and counts those of its row that come before it.
template <typename Job>
__global__ void __launch_bounds__(kDigits) sort_tiny_rows(const Job job) {
  using Bits = typename Job::Bits;
  __shared__ Bits ranks[kDigits];
  const auto length = static_cast<unsigned>(job.length);
  const unsigned index = threadIdx.x % length;
  const std::size_t row = std::size_t{blockIdx.x} * (kDigits / length) + threadIdx.x / length;
  const bool inside = threadIdx.x / length < kDigits / length && row < job.rows;
  const std::size_t start = inside ? row * length : 0;
  // In place, a spare thread must not read what another block writes.
  const Bits key = inside ? job.keys[start + index] : Bits{};
  typename Job::Value value{};
  if (inside) value = job.value_at(start, index);
  const Bits own = ranks[threadIdx.x] = job.order.rank_of(key);
  __syncthreads();
  if (!inside) return;
  unsigned place = 0;
#pragma unroll 4
  for (unsigned other = 0; other < length; ++other) {
    const Bits rank = ranks[threadIdx.x - index + other];
    place += rank < own || (rank == own && other < index) ? 1 : 0;
  }
  job.store(start + place, key, value);
}

/// A block orders its row by digit after digit. A key takes only its index along.
template <typename Job>
__global__ void __launch_bounds__(kDigits, tuning::Sort::blocks_of_rows(Job::kCellBytes))
    sort_held_rows(const Job job) {
  using Bits = typename Job::Bits;
  constexpr unsigned kItems = tuning::Sort::held_items(Job::kCellBytes);
  __shared__ DigitRanks<kDigits> ranks;
  __shared__ Bits sorted[kItems * kDigits];
  __shared__ std::uint16_t origins[Job::kHasValues ? kItems * kDigits : 1];
  const std::size_t start = blockIdx.x * job.length;
  const auto length = static_cast<unsigned>(job.length);
  const auto items = static_cast<unsigned>(divide_up(length, kDigits));
  const auto own = [&](unsigned item) {
    return (warp_number() * items + item) * kWarpSize + lane_number();
  };
  const auto for_each_item = [&](auto visit) {
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) {
      if (item >= items) break;
      visit(item);
    }
  };

  Array<Bits, kItems> keys = {};
  Array<unsigned, kItems> indices = {};
  for_each_item([&](unsigned item) {
    keys[item] = own(item) < length ? job.keys[start + own(item)] : job.order.last();
    indices[item] = own(item);
  });
#pragma unroll 1
  for (unsigned pass = 0; pass < Job::kPasses; ++pass) {
    ranks.clear();
    for_each_item([&](unsigned item) { ranks.count(job.order.digit_of(keys[item], pass)); });
    const unsigned digit = job.order.digit_at(threadIdx.x, pass);
    ranks.start(digit, ranks.total(digit));
    for_each_item([&](unsigned item) {
      const unsigned place = ranks.place(job.order.digit_of(keys[item], pass));
      sorted[place] = keys[item];
      if (Job::kHasValues) origins[place] = static_cast<std::uint16_t>(indices[item]);
    });
    __syncthreads();
    for_each_item([&](unsigned item) {
      keys[item] = sorted[own(item)];
      if (Job::kHasValues) indices[item] = origins[own(item)];
    });
  }

  Array<typename Job::Value, kItems> values = {};
  for_each_item([&](unsigned item) {
    if (own(item) < length) values[item] = job.value_at(start, indices[item]);
  });
  if (Job::kHasValues) __syncthreads();  // they may be sorted in place
  for_each_item([&](unsigned item) {
    if (own(item) < length) job.store(start + own(item), keys[item], values[item]);
  });
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
