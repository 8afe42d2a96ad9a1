#include <cuda_bf16.h>

#include <cmath>
#include <warpladder/moments.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"

namespace ladder::test {
namespace {

using warpladder::detail::convert;

/// One line goes to the kernels for a whole array. The values lie from `low` to `low + 4`.
template <typename T>
void expect_moments(const AxisCase& one, double low) {
  SCOPED_TRACE(testing::Message() << one);
  const auto values =
      made(one.count(), [&](std::size_t at) { return convert<T>(low + uniform(at, 0, 4, 1)); });
  const OffsetArray input(values, one.offset);
  const OffsetArray<float> means(one.lines(), one.offset);
  const OffsetArray<float> deviations(one.lines(), one.offset);
  const auto run = [&](auto extent) {
    check(warpladder::mean(input.data(), extent, means.data()));
    check(warpladder::standard_deviation(input.data(), extent, 1, deviations.data()));
  };
  const std::size_t length = one.axis.length;
  one.lines() == 1 ? run(length) : run(one.axis);

  const std::vector<float> got_means = means.values();
  const std::vector<float> got_deviations = deviations.values();
  for (std::size_t line = 0; line < one.lines(); ++line) {
    const auto sum_of = [&](auto term) {
      double sum = 0;
      for (std::size_t at = 0; at < length; ++at) {
        sum += term(convert<double>(values[one.place(line, at)]));
      }
      return sum;
    };
    const double mean = sum_of([](double value) { return value; }) / static_cast<double>(length);
    const double squares = sum_of([&](double value) { return (value - mean) * (value - mean); });
    const double deviation = std::sqrt(squares / static_cast<double>(length - 1));
    ASSERT_NEAR(got_means[line], mean, mean * 2e-6) << "line " << line;
    ASSERT_NEAR(got_deviations[line], deviation, deviation * 2e-6) << "line " << line;
  }
}

TEST(Moments, AreRightForALargeMeanInEveryKernel) {
  for (const AxisCase& one : {AxisCase{{1, 37, 1}, 1},
                              {{1, 40'003, 1}, 3},
                              {{5, 9, 1}, 1},
                              {{3, 771, 1}, 0},
                              {{2, 20'001, 1}, 1},
                              {{2, 19, 5}, 1},
                              {{1, 4133, 16}, 0}}) {
    expect_moments<float>(one, 10'000);
    expect_moments<__nv_bfloat16>(one, 100);
  }
}

TEST(Moments, AreRightPastTheCountsThatAFloatHolds) {
  SKIP_IN_SIMULATOR();
  expect_moments<float>({{1, (1 << 25) + 3, 1}, 1}, 10'000);
  expect_moments<float>({{1, (1 << 24) + 3, 2}, 0}, 10'000);
}

TEST(Moments, RefuseANullInputAndACorrectionThatIsNotFinite) {
  const DeviceArray<float> one(std::vector{1.0F});
  const float* none = nullptr;
  EXPECT_EQ(warpladder::mean(none, 1, one.data()), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::variance(one.data(), 1, NAN, one.data()), cudaErrorInvalidValue);
}

}  // namespace
}  // namespace ladder::test
