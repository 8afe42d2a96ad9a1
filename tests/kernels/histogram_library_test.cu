#include <algorithm>
#include <cmath>
#include <cstdint>
#include <warpladder/histogram.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"
#include "large_input.hpp"

namespace ladder::test {
namespace {

using warpladder::EvenBins;

/// Every edge, its two neighbours and values between are counted as a search of the edges would.
template <typename T>
void expect_as_by_search(EvenBins bins) {
  SCOPED_TRACE(testing::Message() << bins.count << " bins from " << bins.low << " to "
                                  << bins.high);
  const double step = (bins.high - bins.low) / static_cast<double>(bins.count);
  std::vector<T> edges = made(bins.count, [&](std::size_t at) {
    const volatile double distance = static_cast<double>(at) * step;  // so that it is not fused
    return static_cast<T>(distance + bins.low);
  });
  edges.push_back(static_cast<T>(bins.high));
  std::vector<T> values{NAN, INFINITY, -INFINITY};
  for (const T edge : edges) {
    const auto between = static_cast<T>(uniform(values.size(), bins.low, bins.high));
    values.insert(values.end(), {edge, std::nextafter(edge, T{INFINITY}),
                                 std::nextafter(edge, -T{INFINITY}), between});
  }
  std::vector<std::uint64_t> expected(bins.count);
  for (const T value : values) {
    if (!(value >= edges.front() && value <= edges.back())) continue;
    ++expected[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1];
  }

  const OffsetArray input(values, 1);
  const DeviceArray<std::uint64_t> counts(bins.count);
  check(warpladder::histogram(input.data(), values.size(), bins, counts.data()));
  EXPECT_EQ(counts.values(), expected);
}

TEST(Histogram, PutsValuesAtTheEdgesWhereNumpyDoes) {
  // Also: fewer copies than lanes, one, none, bins narrower than a float's steps, and ranges at
  // both ends of what a float holds.
  for (const EvenBins bins : {EvenBins{1, 0, 1},
                              {10, 0, 1},
                              {7, -0.3, 2.2},
                              {1000, -5, 5},
                              {8192, 0, 0.1},
                              {8193, 1, 3},
                              {300, 1e6, 1e6 + 1},
                              {5, -3e38, 3e38},
                              {9, 0, 1e-42}}) {
    expect_as_by_search<float>(bins);
    expect_as_by_search<double>(bins);
  }
  expect_as_by_search<double>({3, -8e307, 8e307});
}

TEST(Histogram, TakesIntegersBetweenEdgesThatAreNotWhole) {
  const DeviceArray<int> values({-1, 0, 2, 3, 5, 7, 8, 10, 11, 16'777'217});
  const DeviceArray<std::uint64_t> counts(4);
  check(warpladder::histogram(values.data(), values.size(), {4, 0, 10}, counts.data()));
  EXPECT_EQ(counts.values(), (std::vector<std::uint64_t>{2, 1, 2, 2}));
}

TEST(Histogram, RefusesBinsThatItCannotUse) {
  const DeviceArray<float> values(4);
  const DeviceArray<std::uint64_t> counts(4);
  for (const EvenBins bins : {EvenBins{0, 0, 1},
                              {4, 1, 1},
                              {4, 2, 1},
                              {4, NAN, 1},
                              {4, 0, INFINITY},
                              {4, 0, 1e39},
                              {1ULL << 32, 0, 1}}) {
    EXPECT_EQ(warpladder::histogram(values.data(), 4, bins, counts.data()), cudaErrorInvalidValue);
  }
  EXPECT_EQ(warpladder::histogram(values.data(), 4, {4, 0, 1}, nullptr), cudaErrorInvalidValue);
}

TEST(Histogram, DoesNotWrap) {
  SKIP_WITHOUT_GPU_MEMORY(kPastFourBillion);
  const DeviceArray<std::uint8_t> poisoned(kPastFourBillion);
  const DeviceArray<std::uint64_t> counts(256);
  check(warpladder::histogram(poisoned.data(), kPastFourBillion, counts.data()));
  std::vector<std::uint64_t> expected(256);
  expected[0x80] = kPastFourBillion;
  EXPECT_EQ(counts.values(), expected);
}

}  // namespace
}  // namespace ladder::test
