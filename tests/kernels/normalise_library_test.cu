// Softmax and the norms. Their problems' suites hold them against the reference on every edge;
// these are the promises that no suite shows.

// As PyTorch builds its extensions: the library must not need the types' own conversions.
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CUDA_NO_BFLOAT16_OPERATORS__
#include <warpladder/norms.cuh>
#include <warpladder/softmax.cuh>
// Nor must it need their headers to come first.
#include <cuda_bf16.h>

#include <array>
#include <cmath>
#include <cstring>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"
#include "large_input.hpp"

namespace ladder::test {
namespace {

using warpladder::MatrixShape;
using warpladder::detail::convert;

/// For floats: some lanes, a warp, a block, a cluster, and more than any cluster holds.
constexpr std::size_t kLengths[] = {1, 7, 100, 1024, 1025, 5003, 20'001, 262'147};

template <typename T>
std::vector<T> seeded(std::size_t count, double low, double high, std::uint64_t stream = 0) {
  return made(count, [&](std::size_t at) { return convert<T>(uniform(at, low, high, stream)); });
}

/// A row's bits, from a call on it alone, are those that it gets between others and at any address.
template <typename T, typename Call>
void expect_bits_of_its_own(Call call) {
  for (const std::size_t columns : kLengths) {
    SCOPED_TRACE(columns);
    const std::vector<T> row = seeded<T>(columns, -4, 4);
    const OffsetArray alone(row, 0);
    call(alone.data(), MatrixShape{1, columns}, alone.data());
    const std::vector<T> expected = alone.values();

    const std::size_t rows = columns < 2000 ? 9 : columns < 30'000 ? 3 : 1;
    std::vector<T> batch;
    std::vector<T> all;
    for (std::size_t copy = 0; copy < rows; ++copy) {
      batch.insert(batch.end(), row.begin(), row.end());
      all.insert(all.end(), expected.begin(), expected.end());
    }
    const OffsetArray input(batch, 3);
    const OffsetArray<T> output(batch.size(), 1);
    call(input.data(), MatrixShape{rows, columns}, output.data());
    EXPECT_EQ(output.agreement_with(all), all.size());
  }
}

TEST(Softmax, GivesARowTheSameBitsInAnyBatchAndAtAnyAddress) {
  const auto call = [](const auto* input, MatrixShape shape, auto* output) {
    check(warpladder::softmax(input, shape, output));
  };
  expect_bits_of_its_own<float>(call);
  expect_bits_of_its_own<__nv_bfloat16>(call);
}

TEST(Norms, GiveARowTheSameBitsInAnyBatchAndAtAnyAddress) {
  // Each call's weights are aligned as its output is.
  const auto options = [](const auto* input, MatrixShape shape, const auto* output, auto call) {
    using T = std::decay_t<decltype(*input)>;
    const OffsetArray scales(seeded<T>(shape.columns, 0.5, 2, 1), input == output ? 0 : 1);
    check(call(warpladder::NormOptions<T>{scales.data(), scales.data()}));
    check(cudaDeviceSynchronize(), "running");
  };
  expect_bits_of_its_own<float>([&](const float* input, MatrixShape shape, float* output) {
    options(input, shape, output,
            [&](auto given) { return warpladder::layer_norm(input, shape, output, given); });
  });
  expect_bits_of_its_own<__nv_bfloat16>([&](const auto* input, MatrixShape shape, auto* output) {
    options(input, shape, output,
            [&](auto given) { return warpladder::rms_norm(input, shape, output, given); });
  });
}

/// The largest distance from the float64 layer norm of one row.
double layer_norm_error(const std::vector<float>& row, const float* got) {
  const auto count = static_cast<double>(row.size());
  double mean = 0;
  double variance = 0;
  double worst = 0;
  for (const float value : row) mean += value / count;
  for (const float value : row) variance += (value - mean) * (value - mean) / count;
  for (std::size_t at = 0; at < row.size(); ++at) {
    const double error = std::abs(got[at] - (row[at] - mean) / std::sqrt(variance + 1e-5));
    if (!(error <= worst)) worst = error;
    if (std::isnan(error)) break;
  }
  return worst;
}

TEST(LayerNorm, LosesNothingToALargeMeanWithOrWithoutClusters) {
  for (const std::size_t columns : kLengths) {
    for (const bool may_cluster : {true, false}) {
      const std::vector<float> row = seeded<float>(columns, 9999, 10'001);
      const OffsetArray values(row, 1);
      const warpladder::detail::LayerNormTask<float> task{{nullptr, nullptr}, 1e-5F};
      check(warpladder::detail::normalise(task, values.data(), {1, columns}, values.data(), nullptr,
                                          nullptr, may_cluster));
      EXPECT_LT(layer_norm_error(row, values.values().data()), 4e-6)
          << columns << " " << may_cluster;
    }
  }
}

TEST(LayerNorm, LosesLittleToAnOutlierAmongTheValuesThatGiveItsCentre) {
  std::vector<float> row = seeded<float>(1024, -1, 1);
  std::fill_n(row.begin(), 128, 1e4F);
  const OffsetArray values(row, 0);
  check(warpladder::layer_norm(values.data(), {1, row.size()}, values.data()));
  EXPECT_LT(layer_norm_error(row, values.values().data()), 1e-5);
}

/// A power of two changes no digit of a row. So with no epsilon, it changes none of the result.
template <typename T, typename Task>
void expect_no_change_from(std::initializer_list<double> factors, std::size_t columns,
                           bool may_cluster) {
  SCOPED_TRACE(testing::Message() << columns << " " << may_cluster);
  const std::vector<double> row = seeded<double>(columns, -1, 1.9);
  std::vector<T> rows;
  for (const double factor : factors) {
    for (const double value : row) rows.push_back(convert<T>(std::round(value * 64) / 64 * factor));
  }
  const OffsetArray values(rows, 0);
  check(warpladder::detail::normalise(Task{{nullptr, nullptr}, 0}, values.data(),
                                      {factors.size(), columns}, values.data(), nullptr, nullptr,
                                      may_cluster));
  const std::vector<T> got = values.values();
  for (std::size_t at = columns; at < got.size(); ++at) {
    ASSERT_NEAR(convert<double>(got[at]), convert<double>(got[at % columns]), 2e-6) << at;
  }
}

TEST(Norms, AreRightFromTheSmallestToTheLargestFiniteInput) {
  using warpladder::detail::LayerNormTask;
  using warpladder::detail::RmsNormTask;
  for (const std::size_t columns : {4, 100, 1025, 33'001}) {
    for (const bool may_cluster : {true, false}) {
      const auto factors = {1.0, 0x1p127, 0x1p62, 0x1p-140};
      expect_no_change_from<float, LayerNormTask<float>>(factors, columns, may_cluster);
      expect_no_change_from<float, RmsNormTask<float>>(factors, columns, may_cluster);
    }
  }
  expect_no_change_from<double, LayerNormTask<double>>({1, 0x1p1023, 0x1p-1060}, 9001, true);
  expect_no_change_from<__nv_bfloat16, RmsNormTask<__nv_bfloat16>>({1, 0x1p127}, 5003, true);
}

TEST(LayerNorm, GivesZerosForEqualValuesOfAnySize) {
  for (const std::size_t columns : {3, 100, 5003}) {
    const DeviceArray<float> values(made(3 * columns, [columns](std::size_t at) {
      return std::array{0.1F, 1.7e15F, -3.4e38F}[at / columns];
    }));
    check(warpladder::layer_norm(values.data(), {3, columns}, values.data()));
    EXPECT_EQ(values.values(), std::vector<float>(3 * columns, 0));
  }
}

template <typename T>
void expect_the_one_value_that_differs() {
  constexpr std::size_t kColumns = 20'001;
  const OffsetArray values(
      made(kColumns, [](std::size_t at) { return convert<T>(at == 9 ? 1004.F : 1000.F); }), 0);
  check(warpladder::layer_norm(values.data(), {1, kColumns}, values.data(), {nullptr, nullptr, 0}));
  EXPECT_NEAR(convert<float>(values.values()[9]), std::sqrt(kColumns - 1), 0.51);
}

TEST(LayerNorm, KeepsTheOneValueThatDiffersInARowOfHalves) {
  expect_the_one_value_that_differs<__nv_bfloat16>();
  expect_the_one_value_that_differs<__half>();
}

TEST(RmsNorm, HasPyTorchsEpsilonByDefault) {
  const DeviceArray<float> values(std::vector<float>(4, 1e-3F));
  check(warpladder::rms_norm(values.data(), {1, 4}, values.data()));
  EXPECT_NEAR(values.values()[0], 0.9452, 1e-4);
}

TEST(Softmax, WorksInDoubleOnDoubles) {
  for (const std::size_t columns : {3, 5003, 131'075}) {
    std::vector<double> row(columns, 1e6);
    row.back() += 0x1p-30;
    const OffsetArray values(row, 1);
    check(warpladder::softmax(values.data(), {1, columns}, values.data()));
    const std::vector<double> got = values.values();
    EXPECT_NEAR(got.back() / got.front(), std::exp(0x1p-30), 1e-15);
    EXPECT_NEAR(got.front() * (static_cast<double>(columns) + 0x1p-30), 1, 1e-13);
  }
}

// Doubles have the widest summaries, which a cluster passes in several pieces.
TEST(Norms, WorkInDoubleAcrossACluster) {
  for (const std::size_t columns : {9001, 16'384}) {
    const std::vector<double> row =
        made(columns, [](std::size_t at) { return at == 0 ? 1.0 : 0.0; });
    const auto count = static_cast<double>(columns);
    const OffsetArray input(row, 0);
    const OffsetArray output(row, 0);
    const warpladder::NormOptions<double> exact{nullptr, nullptr, 0};
    check(warpladder::layer_norm(input.data(), {1, columns}, output.data(), exact));
    EXPECT_NEAR(output.values().back(), -1 / std::sqrt(count - 1), 1e-13);
    check(warpladder::rms_norm(input.data(), {1, columns}, output.data(), exact));
    EXPECT_NEAR(output.values().front(), std::sqrt(count), 1e-11);
    check(warpladder::softmax(input.data(), {1, columns}, output.data()));
    EXPECT_NEAR(output.values().back(), 1 / (count - 1 + std::exp(1.0)), 1e-16);
  }
}

TEST(RmsNorm, TakesItsEpsilonWeightAndBias) {
  const DeviceArray<float> values({2, -2, 2, -2});
  const DeviceArray<float> weight({1, 2, 3, 4});
  check(warpladder::rms_norm(values.data(), {1, 4}, values.data(),
                             {weight.data(), weight.data(), 12}));
  const std::vector<float> got = values.values();
  const float expected[] = {1.5, 1, 4.5, 2};
  for (std::size_t at = 0; at < 4; ++at) EXPECT_NEAR(got[at], expected[at], 1e-6);
}

TEST(Softmax, LeavesTheGapsBetweenRowsAlone) {
  constexpr std::size_t kRows = 5;
  for (const std::size_t columns : {8, 33, 2048}) {
    const std::size_t wide = columns + 4;
    const std::size_t wider = columns + 7;
    const DeviceArray<float> input(
        made(kRows * wide, [&](std::size_t at) { return at % wide < columns ? 3.0F : NAN; }));
    const DeviceArray<float> output(std::vector<float>(kRows * wider, -1));
    check(warpladder::softmax(input.data(), {kRows, columns, wide * 4, wider * 4}, output.data()));
    const std::vector<float> got = output.values();
    for (std::size_t at = 0; at < got.size(); ++at) {
      ASSERT_FLOAT_EQ(got[at], at % wider < columns ? 1.0F / columns : -1) << columns << " " << at;
    }
  }
}

TEST(Softmax, GivesNanToARowWithInfinityAndZeroToWhatUnderflows) {
  const DeviceArray<float> values({1, INFINITY, 2, 3e38F, -3e38F, 0});
  check(warpladder::softmax(values.data(), {2, 3}, values.data()));
  const std::vector<float> got = values.values();
  EXPECT_TRUE(std::isnan(got[0]) && std::isnan(got[1]) && std::isnan(got[2]));
  EXPECT_EQ(std::vector(got.begin() + 3, got.end()), (std::vector<float>{1, 0, 0}));
}

TEST(Softmax, RefusesWhatItCannotUse) {
  const DeviceArray<float> values(16);
  float* some = values.data();
  float* none = nullptr;
  EXPECT_EQ(warpladder::softmax(none, {0, 4}, none), cudaSuccess);
  EXPECT_EQ(warpladder::softmax(none, {1, 4}, some), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::softmax(some, {1, 4}, none), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::softmax(some, {2, 4, 12, 0}, some + 8), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::softmax(some, {2, 4, 16, 32}, some), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::softmax(some, {1ULL << 32, 1ULL << 32}, some), cudaErrorInvalidValue);
  for (const float epsilon : {-1.0F, NAN}) {
    EXPECT_EQ(warpladder::layer_norm(some, {1, 4}, some, {none, none, epsilon}),
              cudaErrorInvalidValue);
  }
}

/// So many that a block takes several slices, and that the rows go in several groups.
TEST(Softmax, TakesRowsOfMillions) {
  constexpr std::size_t kColumns = 5'000'003;
  constexpr std::size_t kRows = 220;
  SKIP_WITHOUT_GPU_MEMORY(kRows * kColumns * sizeof(float));
  const DeviceArray<float> values(kRows * kColumns);
  check(cudaMemset(values.data(), 0, values.size() * sizeof(float)));
  check(warpladder::softmax(values.data(), {kRows, kColumns}, values.data()));
  for (const std::size_t at : {std::size_t{0}, values.size() / 2, values.size() - 1}) {
    EXPECT_FLOAT_EQ(download(values.data() + at), 1.0F / kColumns);
  }
}

}  // namespace
}  // namespace ladder::test
