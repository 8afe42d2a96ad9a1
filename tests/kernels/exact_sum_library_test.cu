#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <warpladder/exact_sum.cuh>

#include "exact_sum/reference.hpp"
#include "large_input.hpp"

namespace ladder::test {
namespace {

constexpr float kLargest = std::numeric_limits<float>::max();
constexpr float kSmallest = std::numeric_limits<float>::denorm_min();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

std::uint32_t bits_of(float value) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits;
}

float float_of(std::uint32_t bits) {
  float value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

float true_sum(const std::vector<float>& values) {
  TrueSum total;
  for (const float value : values) total.add(value);
  return total.rounded();
}

/// One workspace serves all of a test's calls, so each must leave it clean.
class ExactSum : public testing::Test {
 protected:
  float sum_of(const std::vector<float>& values) {
    const DeviceArray input(values);
    check(warpladder::exact_sum(input.data(), input.size(), total_.data(), workspace_));
    return total_.values()[0];
  }

  /// Checks the library and the CPU reference, on the values and on their negatives.
  void expect_sum(std::vector<float> values, float expected) {
    for (int side = 0; side < 2; ++side) {
      SCOPED_TRACE(testing::PrintToString(values));
      EXPECT_EQ(bits_of(sum_of(values)), bits_of(expected));
      EXPECT_EQ(bits_of(true_sum(values)), bits_of(expected));
      for (float& value : values) value = -value;
      expected = 0 - expected;
    }
  }

  DeviceArray<float> total_{1};
  warpladder::Workspace workspace_;
};

TEST_F(ExactSum, SurvivesCancellation) {
  expect_sum({1e30F, 1, -1e30F}, 1);
  expect_sum({kLargest, kSmallest, -kLargest}, kSmallest);
  expect_sum({0x1p100F, -0x1p76F, 0x1p-100F, -0x1.fffffep99F}, 0x1p-100F);
}

TEST_F(ExactSum, GivesPositiveZero) {
  expect_sum({}, 0);
  expect_sum({0, 0}, 0);
  expect_sum({3.5F, -3.5F}, 0);
}

TEST_F(ExactSum, KeepsSubnormals) {
  expect_sum({kSmallest, kSmallest, kSmallest}, 3 * kSmallest);
  expect_sum({0x1p-126F, -kSmallest}, float_of(0x007fffff));
  expect_sum({float_of(0x007fffff), kSmallest}, 0x1p-126F);
  expect_sum({0x1p-125F, kSmallest, kSmallest, kSmallest}, float_of(0x01000002));
}

TEST_F(ExactSum, RoundsTiesToEvenAndOnlyOnce) {
  expect_sum({0x1p24F, 1}, 0x1p24F);
  expect_sum({0x1p24F, 3}, 0x1p24F + 4);
  expect_sum({0x1p24F, 1, kSmallest}, 0x1p24F + 2);
  expect_sum({0x1p24F, 3, -kSmallest}, 0x1p24F + 2);
  expect_sum({0x1p24F, -0.5F}, 0x1p24F);
}

TEST_F(ExactSum, OverflowsOnlyIfTheTrueSumDoes) {
  expect_sum({kLargest, kLargest, -kLargest}, kLargest);
  expect_sum({kLargest, 0x1p103F, -kSmallest}, kLargest);
  expect_sum({kLargest, 0x1p103F}, kInfinity);
  expect_sum(std::vector(70'000, kLargest), kInfinity);
}

TEST_F(ExactSum, TreatsInfinityAndNanAsIeeeDoes) {
  expect_sum({-kLargest, -kLargest, kInfinity}, kInfinity);
  EXPECT_TRUE(std::isnan(sum_of({1, std::nanf(""), 2})));
  std::vector<float> far_apart(9000, 1);
  far_apart[5] = kInfinity;
  far_apart[8999] = -kInfinity;
  EXPECT_TRUE(std::isnan(sum_of(far_apart)));
  expect_sum({1, 2}, 3);
}

/// Within 90 exponents the sum fits a 128-bit integer, which the compiler rounds correctly.
TEST_F(ExactSum, AgreesWithIntegerArithmetic) {
  std::mt19937 random(5);
  for (int draw = 0; draw < (simulated() ? 40 : 2000); ++draw) {
    const int scale = static_cast<int>(random() % 160) - 149;
    const unsigned spread = 1 + random() % 90;
    std::vector<float> values(1 + random() % 40);
    __int128 total = 0;
    for (float& value : values) {
      const int significand = static_cast<int>(random()) >> (7 + random() % 24);
      const auto exponent = static_cast<int>(random() % spread);
      value = std::ldexp(static_cast<float>(significand), scale + exponent);
      total += significand * (static_cast<__int128>(1) << exponent);
    }
    expect_sum(values, std::ldexp(static_cast<float>(total), scale));
  }
}

TEST_F(ExactSum, GivesTheSameBitsInAnyOrder) {
  std::mt19937 random(6);
  std::vector<float> values(simulated() ? 10'001 : 3'000'001);
  for (float& value : values) value = float_of(random() & 0xefffffffU);
  const float expected = true_sum(values);
  for (int order = 0; order < 3; ++order) {
    EXPECT_EQ(bits_of(sum_of(values)), bits_of(expected));
    std::shuffle(values.begin(), values.end(), random);
  }
}

TEST_F(ExactSum, RefusesNullPointers) {
  EXPECT_EQ(warpladder::exact_sum<float>(nullptr, 1, total_.data()), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::exact_sum<float>(total_.data(), 1, nullptr), cudaErrorInvalidValue);
}

TEST_F(ExactSum, OverflowsNoBinPastFourBillionElements) {
  SKIP_WITHOUT_GPU_MEMORY(kPastFourBillion * sizeof(float));
  // Repeated, this byte makes a float near the top of its bin.
  const DeviceArray<float> input(kPastFourBillion);
  check(cudaMemset(input.data(), 0xbf, kPastFourBillion * sizeof(float)));
  check(warpladder::exact_sum(input.data(), input.size(), total_.data()));
  EXPECT_EQ(total_.values()[0],
            static_cast<float>(double{float_of(0xbfbfbfbf)} * kPastFourBillion));
}

}  // namespace
}  // namespace ladder::test
