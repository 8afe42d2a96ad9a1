// logsumexp, the cross-entropy and their gradients, against plain loops in double.
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CUDA_NO_BFLOAT16_OPERATORS__
#include <cuda_bf16.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <warpladder/cross_entropy.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"
#include "large_input.hpp"

namespace ladder::test {
namespace {

using warpladder::Axis;
using warpladder::LossOptions;
using warpladder::LossReduction;
using warpladder::detail::convert;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr LossOptions kEach{LossReduction::kNone};

template <typename T>
struct Saved {
  explicit Saved(std::size_t lines) : sums(lines) {}
  [[nodiscard]] warpladder::LossState<T> state() const { return {sums.data(), counted.data()}; }

  DeviceArray<warpladder::ExpSumOf<T>> sums;
  DeviceArray<std::size_t> counted{1};
};

template <typename T>
struct Outcome {
  std::vector<float> losses;
  std::vector<T> gradients;
};

/// Loss number n has the gradient n % 3 + 1. The scores' gradient starts `shift` elements further
/// into its allocation than they do.
template <typename T, typename Class>
Outcome<T> both_ways(const AxisCase& one, const std::vector<T>& values,
                     const std::vector<Class>& targets, LossOptions options,
                     std::size_t shift = 0) {
  const OffsetArray scores(values, one.offset);
  const DeviceArray classes(targets);
  const Saved<T> saved(one.lines());
  const DeviceArray<float> losses(options.reduction == LossReduction::kNone ? one.lines() : 1);
  const DeviceArray weights(
      made(losses.size(), [](std::size_t at) { return static_cast<float>(at % 3 + 1); }));
  const OffsetArray<T> gradients(one.count(), one.offset + shift);
  check(warpladder::cross_entropy(scores.data(), one.axis, classes.data(), losses.data(),
                                  saved.state(), options));
  check(warpladder::cross_entropy_backward(weights.data(), scores.data(), one.axis, classes.data(),
                                           saved.state(), gradients.data(), options));
  return {losses.values(), gradients.values()};
}

template <typename T, typename Class>
void expect_as_loops(const AxisCase& one, LossReduction reduction, std::size_t shift, double centre,
                     double rounding) {
  SCOPED_TRACE(testing::Message() << one << " + " << shift);
  const std::size_t length = one.axis.length;
  const auto scores = made(one.count(), [&](std::size_t at) {
    return convert<T>(uniform(at, centre - 6, centre + 6, 0));
  });
  // The first and the last class are those that a vector across two rows holds.
  const auto classes = made(one.lines(), [&](std::size_t line) {
    const std::size_t choices[] = {length - 1, 0, line * 7919 % length};
    return line % 5 == 4 ? Class{-100} : static_cast<Class>(choices[line % 3]);
  });
  const auto got = both_ways(one, scores, classes, {reduction}, shift);

  const bool each = reduction == LossReduction::kNone;
  const std::size_t counted = one.lines() - one.lines() / 5;
  const double part = reduction == LossReduction::kMean ? 1 / static_cast<double>(counted) : 1;
  double total = 0;
  for (std::size_t line = 0; line < one.lines(); ++line) {
    const auto score = [&](std::size_t at) {
      return convert<double>(scores[one.place(line, at)]) - centre;
    };
    double sum = 0;
    for (std::size_t at = 0; at < length; ++at) sum += std::exp(score(at));
    const bool counts = classes[line] >= 0;
    const auto target = static_cast<std::size_t>(classes[line]);
    const double loss = counts ? std::log(sum) - score(target) : 0;
    total += loss * part;
    if (each) {
      ASSERT_NEAR(got.losses[line], loss, 4e-6) << line;
    }
    const double weight = !counts ? 0 : each ? static_cast<double>(line % 3 + 1) : part;
    for (std::size_t at = 0; at < length; ++at) {
      const double hit = at == target ? 1 : 0;
      const double expected = weight * (std::exp(score(at)) / sum - hit);
      ASSERT_NEAR(convert<double>(got.gradients[one.place(line, at)]), expected,
                  std::abs(expected) * rounding + hit * weight * 1e-6)
          << line << " " << at;
    }
  }
  if (!each) {
    EXPECT_NEAR(got.losses[0], total, 1e-6 * (total + 1));
  }
}

TEST(CrossEntropy, IsRightAlongAnyAxisAtAnyAlignment) {
  const AxisCase cases[] = {{{1, 1, 1}},       {{300, 3, 1}, 1},  {{1, 8, 1}, 3}, {{70, 9, 1}, 5},
                            {{11, 257, 1}},    {{3, 9001, 1}, 1}, {{3, 5, 24}},   {{2, 70, 8}},
                            {{2, 1100, 3}, 1}, {{1, 33, 40}, 2}};
  std::size_t turn = 0;
  for (const AxisCase& one : cases) {
    const auto reduction = static_cast<LossReduction>(turn++ % 2);
    expect_as_loops<float, std::int64_t>(one, LossReduction::kNone, turn % 2, 1e4, 4e-6);
    expect_as_loops<__nv_bfloat16, std::int32_t>(one, reduction, turn % 3 / 2, 0, 0x1.01p-8);
  }
}

Outcome<float> of_rows(const std::vector<float>& scores, const std::vector<std::int64_t>& classes,
                       LossOptions options) {
  return both_ways({{classes.size(), scores.size() / classes.size(), 1}}, scores, classes, options);
}

bool all_nan(const std::vector<float>& values) {
  return std::all_of(values.begin(), values.end(), [](float one) { return std::isnan(one); });
}

TEST(CrossEntropy, KeepsALossWhoseShareUnderflows) {
  const auto got = of_rows({0, 120}, {0}, {});
  EXPECT_EQ(got.losses, std::vector<float>{120});
  EXPECT_EQ(got.gradients, (std::vector<float>{-1, 1}));
}

TEST(CrossEntropy, HasNoMeanAndNoGradientIfEveryClassIsIgnored) {
  const auto got = of_rows({1, 2, 3, 4}, {1, 1}, {LossReduction::kMean, 1});
  EXPECT_TRUE(all_nan(got.losses));
  EXPECT_EQ(got.gradients, std::vector<float>(4, 0));
  EXPECT_TRUE(all_nan(both_ways<float, std::int64_t>({{0, 4, 1}}, {}, {}, {}).losses));
}

TEST(CrossEntropy, GivesNanForAClassOutOfRange) {
  const auto got = of_rows(std::vector<float>(20, 1), {5, -1, INT64_MIN, (1LL << 32) + 1}, kEach);
  EXPECT_TRUE(all_nan(got.losses));
  EXPECT_TRUE(all_nan(got.gradients));
}

TEST(CrossEntropy, SkipsMaskedScoresAndHasNoAnswerForOtherInfinitiesOrNan) {
  std::vector<float> row(100, -kInfinity);
  EXPECT_TRUE(all_nan(of_rows(row, {0}, {}).losses));
  row[50] = 3;
  EXPECT_EQ(of_rows(row, {50}, {}).losses[0], 0);
  EXPECT_EQ(of_rows(row, {50}, {}).gradients, std::vector<float>(100, 0));
  EXPECT_EQ(of_rows(row, {0}, {}).losses[0], kInfinity);
  for (const float spoiler : {kInfinity, NAN}) {
    row[7] = spoiler;
    const auto got = of_rows(row, {50}, {});
    EXPECT_TRUE(all_nan(got.losses) && all_nan(got.gradients));
  }
}

TEST(Logsumexp, FollowsInfinitiesAndNanAlongRowsAndDownColumns) {
  constexpr std::size_t kLength = 37;
  constexpr float kMost = std::numeric_limits<float>::max();
  const float usual[] = {-kInfinity, 1, kInfinity, -kInfinity, -kMost};
  const float odd[] = {-kInfinity, kInfinity, NAN, -kMost, kMost};
  for (const AxisCase one : {AxisCase{{5, kLength, 1}}, AxisCase{{1, kLength, 5}}}) {
    std::vector<float> values(one.count());
    for (std::size_t at = 0; at < values.size(); ++at) {
      const std::size_t line = at / kLength;
      values[one.place(line, at % kLength)] = (at % kLength == 20 ? odd : usual)[line];
    }
    const DeviceArray input(values);
    const DeviceArray<float> results(5);
    check(warpladder::logsumexp(input.data(), one.axis, results.data()));
    const std::vector<float> got = results.values();
    for (const std::size_t line : {0, 1, 3, 4}) EXPECT_EQ(got[line], odd[line]) << one;
    EXPECT_TRUE(std::isnan(got[2])) << one;
  }
}

TEST(Logsumexp, WritesItsGradientOverItsInput) {
  const DeviceArray values(std::vector<float>(96, 1e4F));
  const DeviceArray weights(std::vector<float>{32, 32, 32});
  const DeviceArray<warpladder::ExpSum<float>> sums(3);
  check(warpladder::logsumexp(values.data(), {3, 32, 1}, sums.data()));
  check(warpladder::logsumexp_backward(weights.data(), values.data(), {3, 32, 1}, sums.data(),
                                       values.data()));
  EXPECT_EQ(values.values(), std::vector<float>(96, 1));
}

TEST(CrossEntropy, RefusesNullPointersAndTooManyScores) {
  const DeviceArray<float> some(4);
  const DeviceArray classes(std::vector<std::int64_t>{0});
  const Saved<float> saved(1);
  const auto status = [&](Axis axis, warpladder::LossState<float> state) {
    return std::pair{
        warpladder::cross_entropy(some.data(), axis, classes.data(), some.data(), state),
        warpladder::cross_entropy_backward(some.data(), some.data(), axis, classes.data(), state,
                                           some.data())};
  };
  const std::pair refused{cudaErrorInvalidValue, cudaErrorInvalidValue};
  EXPECT_EQ(status({1, 4, 1}, {nullptr, saved.counted.data()}), refused);
  EXPECT_EQ(status({1, 4, 1}, {saved.sums.data(), nullptr}), refused);
  EXPECT_EQ(status({1 << 20, 1 << 20, 1}, saved.state()), refused);
}

TEST(CrossEntropy, IsRightInTheLastRowOfOverTwoBillionScores) {
  constexpr Axis kAxis{20'000, 128'256, 1};
  constexpr std::size_t kBytes = kAxis.outer * kAxis.length * sizeof(__nv_bfloat16);
  SKIP_WITHOUT_GPU_MEMORY(kBytes);
  const DeviceArray<__nv_bfloat16> scores(kAxis.outer * kAxis.length);
  check(cudaMemset(scores.data(), 0, kBytes));
  auto row = made(kAxis.length, [](std::size_t at) {
    return convert<__nv_bfloat16>(at == 5 ? 200.F : at == 128'255 ? 50.F : 0.F);
  });
  __nv_bfloat16* last = scores.data() + (kAxis.outer - 1) * kAxis.length;
  upload(last, row.data(), row.size());
  const DeviceArray classes(std::vector<std::int32_t>(kAxis.outer, 128'255));
  const DeviceArray<float> losses(kAxis.outer);
  const Saved<__nv_bfloat16> saved(kAxis.outer);
  check(warpladder::cross_entropy(scores.data(), kAxis, classes.data(), losses.data(),
                                  saved.state(), kEach));
  check(warpladder::cross_entropy_backward(losses.data(), scores.data(), kAxis, classes.data(),
                                           saved.state(), scores.data(), kEach));
  EXPECT_EQ(losses.values().back(), 150);
  download(row.data(), last, row.size());
  check(cudaDeviceSynchronize(), "copying from the GPU");
  for (std::size_t at = 0; at < row.size(); ++at) {
    ASSERT_EQ(convert<float>(row[at]), at == 5 ? 150 : at == 128'255 ? -150 : 0) << at;
  }
}

}  // namespace
}  // namespace ladder::test
