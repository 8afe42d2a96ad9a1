#include <cuda_bf16.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <warpladder/sort.cuh>
#include <warpladder/unique.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"

namespace ladder::test {
namespace {

using warpladder::SortOptions;
using warpladder::detail::is_nan;
using warpladder::detail::widen;

/// Any bits at all, with many that repeat: zeros of both signs, infinities and NaNs among them.
template <typename Key>
std::vector<Key> seeded_keys(std::size_t count) {
  return made(count, [](std::size_t at) {
    std::uint64_t bits = random_bits(at) * 0x9e3779b97f4a7c15;
    if (at % 3 == 0) bits = (bits >> 62) << (8 * sizeof(Key) - 2);
    if (at % 7 == 0) bits = ~bits;
    Key key;
    std::memcpy(static_cast<void*>(&key), &bits, sizeof(Key));
    if constexpr (!std::is_integral_v<Key>) {
      if (at % 50 < 2) return warpladder::detail::convert<Key>(at % 2 == 0 ? INFINITY : -INFINITY);
    }
    return key;
  });
}

template <typename Key>
std::vector<int> order_of(const std::vector<Key>& keys, std::size_t length, bool descending) {
  std::vector<int> order(keys.size());
  for (std::size_t start = 0; start < keys.size(); start += length) {
    int* const first = order.data() + start;
    std::iota(first, first + length, 0);
    std::stable_sort(first, first + length, [&](int left, int right) {
      const Key low = keys[start + (descending ? right : left)];
      const Key high = keys[start + (descending ? left : right)];
      return !is_nan(low) && (is_nan(high) || widen(low) < widen(high));
    });
  }
  return order;
}

enum class Call { kSort, kPairs, kIndices };

/// Keys and values are sorted in place.
template <Call Which, typename Key>
void expect_stable(std::size_t length, SortOptions options) {
  SCOPED_TRACE(testing::Message() << options.rows << "x" << length << ", " << options.descending);
  const auto keys = seeded_keys<Key>(options.rows * length);
  const std::vector<int> order = order_of(keys, length, options.descending);
  const OffsetArray on_device(keys, 1);
  Key* const at = on_device.data();
  const OffsetArray values(made(keys.size(),
                                [&](std::size_t place) {
                                  return Which == Call::kPairs ? static_cast<int>(place % length)
                                                               : -1;
                                }),
                           0);
  if constexpr (Which == Call::kSort) {
    check(warpladder::sort(at, length, at, options));
  } else if constexpr (Which == Call::kPairs) {
    check(warpladder::sort_pairs(at, values.data(), length, at, values.data(), options));
  } else {
    check(warpladder::argsort(at, length, values.data(), options));
  }
  if constexpr (Which != Call::kSort) {
    EXPECT_EQ(values.agreement_with(order), order.size());
  }
  const auto sorted = made(
      keys.size(), [&](std::size_t place) { return keys[place / length * length + order[place]]; });
  EXPECT_EQ(on_device.agreement_with(Which == Call::kIndices ? keys : sorted), keys.size());
}

TEST(Sort, IsStableBothWaysInShortRows) {
  for (const bool descending : {false, true}) {
    for (const std::size_t length : {1, 7, 128, 129, 600}) {
      expect_stable<Call::kPairs, __nv_bfloat16>(length, {descending, length < 100 ? 40U : 1U});
    }
    expect_stable<Call::kSort, float>(300, {descending, 2});
  }
}

TEST(Sort, IsStableBothWaysInLongRows) {
  expect_stable<Call::kPairs, __nv_bfloat16>(3584, {});
  expect_stable<Call::kIndices, __nv_bfloat16>(3585, {true, 2});
  expect_stable<Call::kPairs, std::int8_t>(2 * 8192 + 5, {true});
  expect_stable<Call::kSort, float>(8200, {});
}

// A call takes these tiles only for millions of keys. One digit here has more than a piece holds.
TEST(Sort, IsStableInTheLargeTiles) {
  namespace detail = warpladder::detail;
  using Job = detail::SortJob<std::int8_t, int>;
  using Tiles = detail::tuning::LargeSweepTiles<Job::kCellBytes, Job::kHasValues>;
  if (detail::allow_all_shared_memory(detail::sweep_digit<Tiles, Job>) < Tiles::kSharedBytes)
    GTEST_SKIP() << "needs more shared memory";
  constexpr std::size_t kCount = Tiles::kTile + 1001;
  const auto keys = seeded_keys<std::int8_t>(kCount);
  const OffsetArray on_device(keys, 1);
  const OffsetArray indices(std::vector<int>(kCount, -1), 1);
  const Job job{
      {false}, reinterpret_cast<Job::Bits*>(on_device.data()), nullptr, nullptr, indices.data(), 1,
      kCount};
  const detail::SortLayout layout = detail::sort_layout<Job>(1, kCount, false);
  const DeviceArray<std::byte> scratch(layout.more_keys);
  check(detail::launch_sweeps<Tiles>(job, layout, scratch.data(), nullptr));
  EXPECT_EQ(indices.agreement_with(order_of(keys, kCount, false)), kCount);
}

TEST(Sort, IsStableBothWaysInMillionsOfEveryWidth) {
  SKIP_IN_SIMULATOR();
  expect_stable<Call::kSort, float>(16'800'001, {true});
  expect_stable<Call::kPairs, __nv_bfloat16>(16'800'001, {});
  expect_stable<Call::kIndices, std::int8_t>(100'003, {false, 30});
}

TEST(Sort, CountsOverABillionEqualKeys) {
  SKIP_IN_SIMULATOR();
  constexpr std::size_t kCount = (std::size_t{1} << 30) + 100'000;
  std::size_t free = 0;
  std::size_t all = 0;
  check(cudaMemGetInfo(&free, &all));
  if (free < 6 * kCount) GTEST_SKIP() << "needs 6 GB";
  const DeviceArray<std::int8_t> keys(kCount);
  const DeviceArray<std::int8_t> sorted(kCount);
  check(cudaMemset(keys.data(), 5, kCount));
  check(cudaMemset(keys.data(), 9, 3));
  check(warpladder::sort(keys.data(), kCount, sorted.data()));
  const DeviceArray<std::uint64_t> counts(2);
  const DeviceArray<std::size_t> found(1);
  check(warpladder::unique(sorted.data(), kCount, keys.data(), nullptr, found.data()));
  ASSERT_EQ(found.values()[0], 2U);
  check(warpladder::unique(sorted.data(), kCount, keys.data(), counts.data(), found.data()));
  EXPECT_EQ(counts.values(), (std::vector<std::uint64_t>{kCount - 3, 3}));
}

TEST(Sort, RefusesWhatItCannotUse) {
  const DeviceArray<float> keys(9000);
  float* const at = keys.data();
  EXPECT_EQ(warpladder::sort<float>(nullptr, 4, at), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::sort(at, 9000, at, {}, {at, 100}), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::sort<float>(nullptr, 0, nullptr), cudaSuccess);
  EXPECT_EQ(warpladder::sort_scratch_bytes<float>(1024, 65'536), 0U);
}

TEST(Unique, CountsRunsWithinAndAcrossTiles) {
  std::vector<float> keys{-0.0F, 0};
  std::vector<float> values{-0.0F};
  std::vector<std::uint64_t> counts{2};
  for (const std::uint64_t run : {1, 1, 28, 1, 40, 4023, 1, 9000, 511, 3}) {
    values.push_back(static_cast<float>(values.size()));
    counts.push_back(run);
    keys.insert(keys.end(), run, values.back());
  }
  keys.insert(keys.end(), {NAN, -NAN});
  values.push_back(NAN);
  counts.push_back(2);
  const OffsetArray input(keys, 1);
  const OffsetArray<float> firsts(values.size(), 0);
  const OffsetArray<std::uint64_t> lengths(values.size(), 0);
  const DeviceArray<std::size_t> found(1);
  check(warpladder::unique(input.data(), keys.size(), firsts.data(), lengths.data(), found.data()));
  EXPECT_EQ(found.values()[0], values.size());
  EXPECT_EQ(firsts.agreement_with(values), values.size());
  EXPECT_EQ(lengths.values(), counts);
  check(warpladder::unique<float>(nullptr, 0, nullptr, nullptr, found.data()));
  EXPECT_EQ(found.values()[0], 0U);
}

}  // namespace
}  // namespace ladder::test
