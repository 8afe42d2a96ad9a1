// Reductions along any axis.
#include <cmath>
#include <cstdint>
#include <random>
#include <warpladder/argmin.cuh>
#include <warpladder/min_max.cuh>
#include <warpladder/sum.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"
#include "large_input.hpp"

namespace ladder::test {
namespace {

using warpladder::Axis;
using warpladder::Extreme;
using warpladder::SumOf;
using warpladder::Workspace;

/// Between them they reach every kernel, aligned and not, with and without a hand-over.
std::vector<AxisCase> awkward_cases() {
  return {{{1, 1, 1}},       {{300, 3, 1}},    {{70, 16, 1}},  {{33, 131, 1}, 1}, {{3, 2001, 1}},
          {{2, 9001, 1}, 3}, {{1, 40'000, 1}}, {{200, 2, 3}},  {{5, 40, 4}},      {{2, 4500, 4}},
          {{1, 6000, 3}, 1}, {{2, 150, 132}},  {{1, 3, 2600}}, {{1, 300, 67}},    {{3, 1, 8}, 1}};
}

/// What a plain loop gives for each line: `fold(result, element, index)` from `first`.
template <typename T, typename Result, typename Fold>
std::vector<Result> folded(const AxisCase& one, const std::vector<T>& values, Result first,
                           Fold fold) {
  return made(one.lines(), [&](std::size_t line) {
    Result result = first;
    for (std::size_t index = 0; index < one.axis.length; ++index) {
      result = fold(result, values[one.place(line, index)], index);
    }
    return result;
  });
}

template <typename T>
void expect_exact_sums(const AxisCase& one, Workspace& workspace) {
  const std::vector<T> values = made(one.count(), ExactValues<T>(one.count()));
  const OffsetArray input(values, one.offset);
  const OffsetArray<SumOf<T>> totals(one.lines(), one.axis.length % 2);
  ASSERT_EQ(warpladder::sum(input.data(), one.axis, totals.data(), workspace), cudaSuccess);
  const auto add = [](SumOf<T> total, T value, std::size_t /*index*/) { return total + value; };
  EXPECT_EQ(totals.agreement_with(folded(one, values, SumOf<T>{}, add)), one.lines()) << one;
}

template <typename T>
class AxisSums : public testing::Test {};
using ElementTypes = testing::Types<std::uint8_t, float, double>;
TYPED_TEST_SUITE(AxisSums, ElementTypes);

// One workspace throughout, so each call depends on the last one's leaving its counters zero.
TYPED_TEST(AxisSums, AreExactOnAwkwardAndSeededAxes) {
  Workspace workspace;
  for (const AxisCase& one : awkward_cases()) expect_exact_sums<TypeParam>(one, workspace);

  std::mt19937 random(sizeof(TypeParam));
  const unsigned bits = simulated() ? 12 : 23;
  for (int draw = 0; draw < (simulated() ? 12 : 100); ++draw) {
    const unsigned inner_bits = draw % 3 == 0 ? 0 : random() % bits;
    const unsigned length_bits = random() % (bits - inner_bits);
    const auto side = [&](unsigned most_bits) { return 1 + random() % (1U << most_bits); };
    const Axis axis{side(bits - inner_bits - length_bits), side(length_bits + 1),
                    side(inner_bits) * (draw % 3 == 1 ? 4 : 1)};
    expect_exact_sums<TypeParam>({axis, random() % 4 / 3}, workspace);
  }
}

TEST(Extent, IsWhateverConvertsToACountOrAnAxis) {
  struct Columns {
    operator Axis() const { return {1, 2, 3}; }
  };
  const DeviceArray input(std::vector<float>{1, 9, 3, 4, 5, 6});
  const DeviceArray results(std::vector<float>(3, 0));
  check(warpladder::sum(input.data(), short{6}, results.data()));
  EXPECT_EQ(results.values(), (std::vector<float>{28, 0, 0}));
  check(warpladder::max_value(input.data(), {2, 3, 1}, results.data()));
  EXPECT_EQ(results.values(), (std::vector<float>{9, 6, 0}));
  check(warpladder::min_value(input.data(), Columns{}, results.data()));
  EXPECT_EQ(results.values(), (std::vector<float>{1, 5, 3}));
}

TEST(AxisSum, GivesAWarpSeveralTilesOfOneOfManyRows) {
  SKIP_IN_SIMULATOR();
  Workspace workspace;
  expect_exact_sums<float>({{9000, 1501, 1}}, workspace);
  expect_exact_sums<float>({{9000, 5000, 1}}, workspace);
}

TEST(AxisExtremes, TakeTheFirstOfATieAndTheFirstNan) {
  for (const AxisCase& one : awkward_cases()) {
    SCOPED_TRACE(testing::Message() << one);
    // Few different values, and a NaN in some of the lines.
    const auto values = made(one.count(), [&](std::size_t at) {
      const std::uint64_t bits = random_bits(at);
      return bits % (2 * one.axis.length + 1) == 0 ? NAN : static_cast<float>(bits >> 58) - 70;
    });
    const auto keep = [](Extreme<float> best, float value, std::size_t index) {
      const bool wins = index == 0 || (!std::isnan(best.value) && !(value <= best.value));
      return wins ? Extreme<float>{value, index} : best;
    };
    const auto expected = folded(one, values, Extreme<float>{}, keep);

    const OffsetArray input(values, one.offset);
    const DeviceArray<Extreme<float>> found(one.lines());
    const OffsetArray<float> largest(one.lines(), 0);
    check(warpladder::argmax(input.data(), one.axis, found.data()));
    check(warpladder::max_value(input.data(), one.axis, largest.data()));
    const auto got = found.values();
    for (std::size_t line = 0; line < one.lines(); ++line) {
      ASSERT_EQ(got[line].index, expected[line].index) << "in line " << line;
      ASSERT_TRUE(got[line].value == expected[line].value || std::isnan(expected[line].value));
    }
    const auto value_of = [&](std::size_t line) { return expected[line].value; };
    EXPECT_EQ(largest.agreement_with(made(one.lines(), value_of)), one.lines());
  }
}

/// It has no default constructor, and a size that is no power of two.
struct Spread {
  __host__ __device__ Spread(int low, int high, int count) : low(low), high(high), count(count) {}
  int low, high, count;
};

struct Widen {
  __host__ __device__ Spread operator()(Spread left, Spread right) const {
    return {left.low < right.low ? left.low : right.low,
            left.high > right.high ? left.high : right.high, left.count + right.count};
  }
};

struct AsSpread {
  __host__ __device__ Spread operator()(std::int16_t value) const { return {value, value, 1}; }
};

TEST(AxisTransformReduce, TakesAUsersOwnValue) {
  const Spread none{INT32_MAX, INT32_MIN, 0};
  for (const AxisCase& one : awkward_cases()) {
    const auto values = made(
        one.count(), [](std::size_t at) { return static_cast<std::int16_t>(random_bits(at)); });
    const OffsetArray input(values, one.offset);
    const OffsetArray<Spread> spreads(one.lines(), 1);
    check(warpladder::transform_reduce(input.data(), one.axis, spreads.data(), none, Widen{},
                                       AsSpread{}));
    const auto add = [](Spread spread, std::int16_t value, std::size_t /*index*/) {
      return Widen{}(spread, AsSpread{}(value));
    };
    EXPECT_EQ(spreads.agreement_with(folded(one, values, none, add)), one.lines()) << one;
  }
}

TEST(AxisSum, OfEmptyLinesIsZero) {
  for (const Axis axis : {Axis{4, 0, 1}, Axis{2, 0, 2}, Axis{1, 0, 4}}) {
    const DeviceArray<float> totals(4);
    check(warpladder::sum<float>(nullptr, axis, totals.data()));
    EXPECT_EQ(totals.values(), std::vector<float>(4, 0));
  }
  EXPECT_EQ(warpladder::sum<float>(nullptr, {0, 5, 3}, nullptr), cudaSuccess);
  EXPECT_EQ(warpladder::sum<float>(nullptr, {3, 5, 0}, nullptr), cudaSuccess);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(AxisReductions, RefuseWhatTheyCannotDoAndWriteNothing) {
  const DeviceArray data(std::vector<float>(8, 1));
  const DeviceArray<Extreme<float>> found(4);
  constexpr std::size_t kHuge = std::size_t{1} << 32;
  float* some = data.data();
  EXPECT_EQ(warpladder::sum<float>(nullptr, {2, 2, 2}, some), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::sum(some, {2, 2, 2}, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::sum(some, {kHuge, kHuge, 1}, some), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::sum(some, {kHuge, 0, kHuge}, some), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::max_value(some, {2, 0, 2}, some), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::argmax(some, {2, 0, 2}, found.data()), cudaErrorInvalidValue);
  EXPECT_EQ(data.values(), std::vector<float>(8, 1));
}

TEST(AxisSum, GivesTheSameBitsOnEveryRun) {
  const std::size_t length = simulated() ? 6000 : 3'000'000;
  const DeviceArray input(made(
      4 * length, [](std::size_t at) { return static_cast<float>(random_bits(at) >> 40) / 3e6F; }));
  const DeviceArray<float> totals(4);
  for (const Axis axis : {Axis{4, length, 1}, Axis{1, length, 4}}) {
    check(warpladder::sum(input.data(), axis, totals.data()));
    const std::vector<float> first = totals.values();
    for (int run = 0; run < (simulated() ? 1 : 100); ++run) {
      check(warpladder::sum(input.data(), axis, totals.data()));
      ASSERT_EQ(totals.values(), first);
    }
  }
}

TEST(LargeAxisSums, DoNotStall) {
  SKIP_IN_SIMULATOR();
  const DeviceArray ones(std::vector<float>(40'000'000, 1));
  const DeviceArray<float> totals(2);
  for (const Axis axis : {Axis{1, 20'000'000, 2}, Axis{2, 20'000'000, 1}}) {
    check(warpladder::sum(ones.data(), axis, totals.data()));
    EXPECT_EQ(totals.values(), std::vector<float>(2, 20'000'000));
  }
}

TEST(LargeAxisSums, CountPastFourBillionElements) {
  constexpr std::size_t kCount = kPastFourBillion;
  SKIP_WITHOUT_GPU_MEMORY(2 * kCount);
  const DeviceArray<std::uint8_t> ones(kCount);
  check(cudaMemset(ones.data(), 1, kCount));
  for (const Axis axis : std::vector<Axis>{{1, kCount, 1},
                                           {kCount / 16, 16, 1},
                                           {1, kCount / 2, 2},
                                           {1, 65'537, 65'536},
                                           {65'537, 16, 4096}}) {
    const DeviceArray<std::uint64_t> totals(axis.outer * axis.inner);
    check(warpladder::sum(ones.data(), axis, totals.data()));
    EXPECT_EQ(download(totals.data() + totals.size() - 1), axis.length) << AxisCase{axis};
  }
}

}  // namespace
}  // namespace ladder::test
