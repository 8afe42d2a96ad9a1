#include <cuda_bf16.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <warpladder/norms.cuh>
#include <warpladder/softmax.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"

namespace ladder::test {
namespace {

using warpladder::MatrixShape;
using warpladder::detail::convert;
using Doubles = std::vector<double>;
using ValueAt = std::function<double(std::size_t)>;

double usual(std::size_t at) { return uniform(at, -1, 2, 1); }

template <typename T>
std::vector<T> rounded(std::size_t count, const ValueAt& value_at) {
  return made(count, [&](std::size_t at) { return convert<T>(value_at(at)); });
}

template <typename T>
Doubles doubles(const std::vector<T>& values) {
  return made(values.size(), [&](std::size_t at) { return convert<double>(values[at]); });
}

/// Within a share of the largest expected value. NaN fails.
template <typename T>
void expect_close(const OffsetArray<T>& array, const Doubles& expected) {
  const Doubles got = doubles(array.values());
  double largest = 0;
  for (const double value : expected) largest = std::max(largest, std::abs(value));
  const double bound = largest * (sizeof(T) == 2 ? 0x1p-8 : 2e-5);
  for (std::size_t at = 0; at < got.size(); ++at) {
    ASSERT_LE(std::abs(got[at] - expected[at]), bound) << "at " << at;
  }
}

template <bool Centred, typename T, typename Scale>
void expect_norm_gradients(MatrixShape shape, const ValueAt& value_at = usual,
                           double epsilon = 1e-5, std::size_t offset = 0) {
  const std::size_t columns = shape.columns;
  const std::size_t count = shape.rows * columns;
  SCOPED_TRACE(testing::Message() << shape.rows << "x" << columns << " + " << offset);
  const OffsetArray input(rounded<T>(count, value_at), offset);
  const OffsetArray gradient(rounded<T>(count, [](auto at) { return uniform(at, -1, 2, 2); }), 0);
  const OffsetArray weight(rounded<Scale>(columns, [](auto at) { return uniform(at, 1, 2, 3); }),
                           0);
  const OffsetArray<T> of_input(count, 0);
  const OffsetArray<Scale> of_weight(columns, 0);
  const OffsetArray<Scale> of_bias(columns, 0);
  check(warpladder::detail::norm_backward<Centred, T, Scale>(
      gradient.data(), input.data(), shape, {of_input.data(), of_weight.data(), of_bias.data()},
      {weight.data(), nullptr, epsilon}, nullptr, nullptr));

  Doubles x = doubles(input.values());
  const Doubles g = doubles(gradient.values());
  const Doubles w = doubles(weight.values());
  Doubles by_weight(columns);
  Doubles by_bias(columns);
  for (std::size_t first = 0; first < count; first += columns) {
    const auto mean = [&](auto term) {
      double sum = 0;
      for (std::size_t at = 0; at < columns; ++at)
        sum += term(x[first + at], g[first + at] * w[at]);
      return sum / static_cast<double>(columns);
    };
    const double centre = Centred ? mean([](double value, double) { return value; }) : 0;
    const double level = Centred ? mean([](double, double weighted) { return weighted; }) : 0;
    const double spread = std::sqrt(
        epsilon + mean([&](double value, double) { return (value - centre) * (value - centre); }));
    const double slope =
        mean([&](double value, double weighted) { return weighted * (value - centre) / spread; });
    for (std::size_t at = 0; at < columns; ++at) {
      const double standard = (x[first + at] - centre) / spread;
      by_weight[at] += g[first + at] * standard;
      by_bias[at] += g[first + at];
      x[first + at] = (g[first + at] * w[at] - level - standard * slope) / spread;
    }
  }
  expect_close(of_input, x);
  expect_close(of_weight, by_weight);
  expect_close(of_bias, by_bias);
}

TEST(NormBackward, IsRightForTeamsOfEverySizeAndForSlicedRows) {
  for (const MatrixShape shape : {MatrixShape{70, 3}, {37, 40}, {9, 768}, {5, 2056}, {2, 6151}}) {
    expect_norm_gradients<true, float, float>(shape);
    expect_norm_gradients<false, __nv_bfloat16, float>(shape);
  }
  expect_norm_gradients<true, float, float>({2, 8200});
  expect_norm_gradients<true, float, float>({5, 256}, usual, 1e-5, /*offset=*/1);
}

TEST(NormBackward, IsRightWhereTeamsTakeManyRows) {
  SKIP_IN_SIMULATOR();
  for (const MatrixShape shape : {MatrixShape{7001, 768}, {400, 16'384}, {150, 20'008}}) {
    expect_norm_gradients<true, float, float>(shape);
    expect_norm_gradients<false, __nv_bfloat16, float>(shape);
  }
}

TEST(NormBackward, GivesARowTheSameBitsInAnyTurnWithOrWithoutSharedMemory) {
  namespace detail = warpladder::detail;
  using Job = detail::BackwardJob<detail::NormBackwardTask<float, float, true>, float, true>;
  constexpr std::size_t kRows = 7;
  constexpr std::size_t kColumns = 1000;
  const OffsetArray input(rounded<float>(kRows * kColumns, usual), 0);
  const OffsetArray<float> expected(kRows * kColumns, 0);
  check(warpladder::layer_norm_backward(input.data(), input.data(), {kRows, kColumns},
                                        {expected.data()}));
  for (const bool staged : {false, true}) {
    const OffsetArray<float> got(kRows * kColumns, 0);
    const Job job{{nullptr, 1e-5F}, input.data(), input.data(), got.data(), kRows,
                  kColumns,         kColumns,     kColumns};
    const detail::BackwardPlan one_block{/*lanes=*/64, /*teams=*/2, 1, 1,
                                         /*lead=*/2,   staged};
    detail::backward_rows<detail::BackwardPass::kWholeRows><<<1, 128, 40'000>>>(job, one_block);
    check(cudaGetLastError());
    EXPECT_EQ(got.agreement_with(expected.values()), kRows * kColumns);
  }
}

TEST(NormBackward, IsRightForAnyFiniteRow) {
  for (const std::size_t columns : {12, 600, 6151}) {
    const auto expect = [&](const ValueAt& value_at, double epsilon) {
      expect_norm_gradients<true, float, float>({2, columns}, value_at, epsilon);
    };
    expect([](std::size_t at) { return 1e4 + usual(at); }, 1e-5);
    expect([](std::size_t at) { return 1e30 * usual(at); }, 1e-5);
    expect([](std::size_t at) { return 1e-30 * usual(at); }, 0);
    // Outliers where the first centre is taken from, in one row only.
    expect([&](std::size_t at) { return at == 0 || at == columns - 1 ? 1e5 : usual(at); }, 1e-5);
  }
  expect_norm_gradients<false, __nv_bfloat16, float>(
      {3, 64}, [](std::size_t at) { return 1e25 * usual(at); });
}

TEST(NormBackward, AddsAWeightsGradientInFloatWithTheSameBitsOnEveryRun) {
  // In bfloat16, a sum of ones stalls at 256.
  const MatrixShape shape{simulated() ? 33'024U : 100'352U, 1};
  const auto ones = rounded<__nv_bfloat16>(shape.rows, [](std::size_t) { return 1; });
  const OffsetArray input(ones, 0);
  const OffsetArray<__nv_bfloat16> of_input(shape.rows, 0);
  const OffsetArray<float> of_weight(1, 0);
  const warpladder::NormOptions<float> options{nullptr, nullptr, 0};
  warpladder::Workspace workspace(
      warpladder::norm_backward_scratch_bytes<__nv_bfloat16>(shape.rows, 1));
  std::vector<float> sums;
  for (int run = 0; run < (simulated() ? 1 : 5); ++run) {
    check(warpladder::rms_norm_backward(input.data(), input.data(), shape,
                                        {of_input.data(), of_weight.data()}, options, workspace));
    sums.push_back(of_weight.values()[0]);
  }
  EXPECT_NEAR(sums[0], static_cast<double>(shape.rows), 0.1);
  EXPECT_EQ(sums, std::vector<float>(sums.size(), sums[0]));
}

TEST(NormBackward, LeavesZerosInTheWorkspace) {
  const MatrixShape shape{2, 6151};
  const OffsetArray input(rounded<float>(shape.rows * shape.columns, usual), 0);
  const OffsetArray<float> of_input(shape.rows * shape.columns, 0);
  const OffsetArray<float> of_weight(shape.columns, 0);
  const std::size_t bytes = warpladder::norm_backward_scratch_bytes<float>(2, shape.columns);
  warpladder::Workspace workspace(bytes);
  check(warpladder::layer_norm_backward(input.data(), input.data(), shape,
                                        {of_input.data(), of_weight.data()}, {}, workspace));
  std::vector<char> left(bytes, 1);
  check(cudaDeviceSynchronize());
  download(left.data(), warpladder::detail::WorkspaceLayout::extra<char>(workspace), bytes);
  EXPECT_EQ(left, std::vector<char>(bytes));
}

TEST(NormBackward, GivesZerosForNoRowsAndRefusesWhatItCannotUse) {
  const DeviceArray<float> array(std::vector<float>(8, 1));
  float* const at = array.data();
  EXPECT_EQ(warpladder::layer_norm_backward(at, at, {1, 4}, {at}), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::layer_norm_backward(at, at, {1, 4}, {at + 4}, {nullptr, nullptr, -1}),
            cudaErrorInvalidValue);
  warpladder::Workspace small;
  EXPECT_EQ(warpladder::layer_norm_backward(at, at, {1, 4}, {at + 4}, {}, small),
            cudaErrorInvalidValue);
  check(warpladder::layer_norm_backward(at, at, {0, 4}, {nullptr, at, at + 4}));
  EXPECT_EQ(array.values(), std::vector<float>(8));
}

TEST(SoftmaxBackward, IsRightForSharesAndLogarithmsWithGapsBetweenRows) {
  for (const auto& [rows, columns] : {std::pair<std::size_t, std::size_t>{50, 1},
                                      {19, 24},
                                      {3, 1100},
                                      {2, 12'301},
                                      {1, 16'400}}) {
    SCOPED_TRACE(columns);
    const std::size_t pitch = columns + 4;
    const MatrixShape shape{rows, columns, pitch * sizeof(float)};
    const OffsetArray shares(rounded<float>(rows * pitch,
                                            [&, size = columns](std::size_t at) {
                                              return uniform(at, 0, 2, 1) /
                                                     static_cast<double>(size);
                                            }),
                             0);
    const OffsetArray gradient(rounded<float>(rows * pitch, usual), 0);
    const OffsetArray<float> output(rows * columns, 0);
    const Doubles y = doubles(shares.values());
    const Doubles g = doubles(gradient.values());
    for (const bool logarithms : {false, true}) {
      check(logarithms ? warpladder::log_softmax_backward(gradient.data(), shares.data(), shape,
                                                          output.data())
                       : warpladder::softmax_backward(gradient.data(), shares.data(), shape,
                                                      output.data()));
      Doubles expected;
      for (std::size_t first = 0; first < rows * pitch; first += pitch) {
        double total = 0;
        for (std::size_t at = first; at < first + columns; ++at)
          total += g[at] * (logarithms ? 1 : y[at]);
        for (std::size_t at = first; at < first + columns; ++at)
          expected.push_back(logarithms ? g[at] - std::exp(y[at]) * total
                                        : y[at] * (g[at] - total));
      }
      expect_close(output, expected);
    }
  }
}

TEST(LogSoftmax, KeepsWhatWouldUnderflowAndWhatIsMasked) {
  const DeviceArray<float> scores({0, 120, 0, -INFINITY});
  check(warpladder::log_softmax(scores.data(), {2, 2}, scores.data()));
  EXPECT_EQ(scores.values(), (std::vector<float>{-120, 0, 0, -INFINITY}));
}

}  // namespace
}  // namespace ladder::test
