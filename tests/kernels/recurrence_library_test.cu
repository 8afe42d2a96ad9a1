#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <warpladder/recurrence.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"

namespace ladder::test {
namespace {

using warpladder::detail::convert;

struct Layout {
  std::size_t rows;
  std::size_t columns;
  std::size_t gap = 0;       ///< after each row
  std::size_t b_offset = 0;  ///< into its allocation
};

/// With factors of 1, -1 and 0 and whole terms, every order gives exactly the loop's result.
template <typename T>
void expect_as_the_loop(Layout layout) {
  const auto [rows, columns, gap, b_offset] = layout;
  SCOPED_TRACE(testing::Message() << rows << "x" << columns << " + " << gap << ", " << b_offset);
  const std::size_t pitch = columns + gap;
  const auto factor = [](std::size_t at) {
    return random_bits(at) % 9001 == 0 ? 0.0 : random_bits(at) % 5 == 0 ? -1 : 1;
  };
  const auto term = [](std::size_t at) { return std::floor(uniform(at, -3, 4, 1)); };
  const auto rounded = [](std::size_t count, auto value_at) {
    return made(count, [&](std::size_t at) { return convert<T>(value_at(at)); });
  };
  std::vector<T> expected = rounded(rows * pitch, term);
  const OffsetArray a(rounded(rows * pitch, factor), 0);
  const OffsetArray b(expected, b_offset);
  const auto start = [](std::size_t row) { return static_cast<double>(1 + row % 50); };
  const OffsetArray starts(rounded(rows, start), 0);
  for (std::size_t row = 0; row < rows; ++row) {
    double h = start(row);
    for (std::size_t at = row * pitch; at < row * pitch + columns; ++at) {
      expected[at] = convert<T>(h = factor(at) * h + term(at));
    }
  }
  const std::size_t bytes = pitch * sizeof(T);
  check(warpladder::recurrence(a.data(), b.data(), {rows, columns, bytes, bytes}, b.data(),
                               {starts.data()}));
  EXPECT_EQ(b.agreement_with(expected), expected.size());
}

TEST(Recurrence, IsRightInPlaceWithGapsAndWithOnlyOneInputAligned) {
  for (const Layout layout : {Layout{700, 1},
                              {300, 2},
                              {9, 1000},
                              {9, 1000, 0, 1},
                              {9, 1000, 8},
                              {9, 1000, 8, 1},
                              {40, 33, 3},
                              {2, 20'011}}) {
    expect_as_the_loop<double>(layout);
    expect_as_the_loop<__half>(layout);
  }
}

TEST(Recurrence, KeepsNanInItsOwnRowAndAfterItsOwnStep) {
  std::vector<double> terms(4 * 5001, 1);
  std::vector<double> factors = terms;
  terms[5001 + 4000] = factors[2 * 5001] = NAN;
  const DeviceArray<double> a(factors);
  const DeviceArray<double> b(terms);
  check(warpladder::recurrence(a.data(), b.data(), {4, 5001}, a.data()));
  const std::vector<double> h = a.values();
  for (std::size_t at = 0; at < h.size(); ++at) {
    const bool spoilt = at >= 9001 && at < 15'003;
    ASSERT_TRUE(spoilt ? std::isnan(h[at]) : h[at] == static_cast<double>(at % 5001 + 1)) << at;
  }
}

TEST(Recurrence, StaysFiniteWhereOnlyTheProductOfTheFactorsOverflows) {
  // The first row grows from zero. The second is restarted, and then does the same.
  constexpr std::size_t kColumns = 7001;
  std::vector<double> factors(2 * kColumns, 2);
  std::vector<double> terms(2 * kColumns, 0);
  terms[kColumns - 2] = terms[kColumns] = terms[2 * kColumns - 2] = 3;
  factors[kColumns + 1] = 0;
  const DeviceArray<double> a(factors);
  const DeviceArray<double> b(terms);
  check(warpladder::recurrence(a.data(), b.data(), {2, kColumns}, b.data()));
  const std::vector<double> h = b.values();
  terms[kColumns - 1] = terms.back() = 6;
  EXPECT_EQ(h, terms);
}

struct Stretch {
  std::size_t steps;
  double a;
  double b;
};

/// Each row has these stretches, between steps that change nothing. They lie elsewhere in each, so
/// that they meet the ends of vectors, warps and tiles.
template <typename T>
void expect_as_a_loop_in_its_own_type(double start, const std::vector<Stretch>& stretches) {
  constexpr std::size_t kLeads[] = {0, 3, 1021, 8100};
  std::size_t columns = 8200;
  for (const Stretch& stretch : stretches) columns += stretch.steps;
  std::vector<T> factors(std::size(kLeads) * columns, 1);
  std::vector<T> terms(factors.size(), 0);
  for (std::size_t row = 0; row < std::size(kLeads); ++row) {
    std::size_t at = row * columns + kLeads[row];
    for (const Stretch& stretch : stretches) {
      std::fill_n(&factors[at], stretch.steps, stretch.a);
      std::fill_n(&terms[at], stretch.steps, stretch.b);
      at += stretch.steps;
    }
  }
  const DeviceArray<T> a(factors);
  const DeviceArray<T> b(terms);
  const DeviceArray<T> starts(std::vector<T>(std::size(kLeads), start));
  check(warpladder::recurrence(a.data(), b.data(), {std::size(kLeads), columns}, b.data(),
                               {starts.data()}));
  const std::vector<T> got = b.values();
  T h = 0;
  for (std::size_t at = 0; at < got.size(); ++at) {
    h = factors[at] * (at % columns == 0 ? static_cast<T>(start) : h) + terms[at];
    ASSERT_NEAR(got[at], h, 2e-4 * std::abs(h)) << at / columns << ", " << at % columns;
  }
}

TEST(Recurrence, IsRightWhereAProductOfItsFactorsLeavesTheTypesRange) {
  expect_as_a_loop_in_its_own_type<float>(1e30, {{2, 1e-25, 0}, {2, 1e25, 0}});
  expect_as_a_loop_in_its_own_type<float>(1, {{128, 0.6, 0}, {128, 2.1, 0}, {200, 0.9, 0}});
  expect_as_a_loop_in_its_own_type<float>(1e12, {{160, 0.5, 0}});
  expect_as_a_loop_in_its_own_type<float>(3e38, {{17'000, 0.99, 0}});
  expect_as_a_loop_in_its_own_type<double>(1e300, {{2, 1e-250, 0}, {2, 1e250, 0}});
  expect_as_a_loop_in_its_own_type<double>(1e140, {{1400, 0.5, 0}});
}

TEST(Recurrence, StaysOnAFixedPointThatRepels) {
  expect_as_a_loop_in_its_own_type<float>(1, {{1000, 2, -1}});
  expect_as_a_loop_in_its_own_type<float>(1, {{100, 0.5, 0.5}, {50, -1.5, 2.5}});
  expect_as_a_loop_in_its_own_type<float>(1, {{30'000, 1 + 0x1p-11, -0x1p-11}});
  expect_as_a_loop_in_its_own_type<double>(1, {{1000, 3, -2}});
}

TEST(Recurrence, RefusesWhatItCannotUseAndNeedsUnderAHundredth) {
  const DeviceArray<double> values(32);
  double* some = values.data();
  double* none = nullptr;
  EXPECT_EQ(warpladder::recurrence(none, none, {3, 0}, none), cudaSuccess);
  EXPECT_EQ(warpladder::recurrence(some, none, {1, 4}, some), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::recurrence(none, some, {1, 4}, some), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::recurrence(some, some + 8, {2, 4, 0, 64}, some + 8), cudaErrorInvalidValue);
  EXPECT_LT(warpladder::recurrence_scratch_bytes<__half>(16, 1 << 24), (4ULL << 28) / 100);
}

}  // namespace
}  // namespace ladder::test
