// The library's reductions over two arrays.
#include <cmath>
#include <cstdint>
#include <random>
#include <warpladder/operators.cuh>
#include <warpladder/psnr.cuh>
#include <warpladder/transform_reduce.cuh>

#include "large_input.hpp"

namespace ladder::test {
namespace {

using warpladder::Psnr;

template <typename T>
std::vector<T> seeded(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random() % 256);
  return values;
}

struct Product {
  __device__ std::int64_t operator()(std::uint8_t weight, std::int32_t value) const {
    return std::int64_t{weight} * value;
  }
};

TEST(TransformReduce, TakesTwoArraysOfDifferentTypesAtAnyOffsets) {
  const std::size_t count = simulated() ? 9001 : 10'000'019;
  const auto weights = seeded<std::uint8_t>(count + 3, 1);
  const auto values = seeded<std::int32_t>(count + 3, 2);
  const DeviceArray left(weights);
  const DeviceArray right(values);
  const DeviceArray<std::int64_t> total(1);
  for (std::size_t offsets = 0; offsets < 16; ++offsets) {
    const std::size_t one = offsets % 4;
    const std::size_t two = offsets / 4;
    std::int64_t expected = 0;
    for (std::size_t index = 0; index < count; ++index) {
      expected += std::int64_t{weights[one + index]} * values[two + index];
    }
    check(warpladder::transform_reduce(left.data() + one, right.data() + two, count, total.data(),
                                       0, warpladder::Plus{}, Product{}));
    EXPECT_EQ(total.values()[0], expected) << "offsets " << one << " and " << two;
  }

  check(warpladder::transform_reduce(left.data(), right.data() + 1, 0, total.data(), 0,
                                     warpladder::Plus{}, Product{}));
  EXPECT_EQ(total.values()[0], 0);
}

TEST(Psnr, IsExactAtAnyTwoOffsets) {
  std::mt19937 random(7);
  const DeviceArray<Psnr> result(1);
  warpladder::Workspace workspace;
  for (unsigned draw = 0; draw < (simulated() ? 16U : 64U); ++draw) {
    const std::size_t count = 1 + random() % (std::size_t{4} << draw % (simulated() ? 16 : 22));
    const std::size_t one = random() % 17;
    const std::size_t two = draw % 2 == 0 ? one : random() % 17;
    const auto first = seeded<std::uint8_t>(one + count, 2 * draw);
    const auto second = seeded<std::uint8_t>(two + count, 2 * draw + 1);
    double error = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const double difference = first[one + index] - second[two + index];
      error += difference * difference;
    }
    const DeviceArray left(first);
    const DeviceArray right(second);
    check(warpladder::psnr(left.data() + one, right.data() + two, count, result.data(), workspace));
    EXPECT_EQ(result.values()[0].mse, error / static_cast<double>(count))
        << count << " samples at " << one << " and " << two;
  }
}

TEST(Psnr, TakesTheCallersPeak) {
  const DeviceArray samples(std::vector<std::uint8_t>{3, 4});
  const DeviceArray<Psnr> result(1);
  check(warpladder::psnr(samples.data(), samples.data() + 1, 1, 100, result.data()));
  EXPECT_NEAR(result.values()[0].psnr_db, 40, 1e-12);
}

TEST(Psnr, SeesAFloatDifferenceWhoseSquareNoFloatHolds) {
  const DeviceArray samples(std::vector<float>{0, 1e-30F});
  const DeviceArray<Psnr> result(1);
  check(warpladder::psnr(samples.data(), samples.data() + 1, 1, result.data()));
  EXPECT_NEAR(result.values()[0].psnr_db, 600, 1e-4);
}

TEST(Psnr, RefusesWhatHasNoAnswer) {
  const DeviceArray<std::uint8_t> image(1);
  const DeviceArray<Psnr> result(1);
  const std::uint8_t* samples = image.data();
  EXPECT_EQ(warpladder::psnr(samples, samples, 0, result.data()), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::psnr<std::uint8_t>(samples, nullptr, 1, result.data()),
            cudaErrorInvalidValue);
  for (const double peak : {0.0, -1.0, HUGE_VAL, std::nan("")}) {
    EXPECT_EQ(warpladder::psnr(samples, samples, 1, peak, result.data()), cudaErrorInvalidValue);
  }
  const DeviceArray<std::uint16_t> deep(1);
  EXPECT_EQ(warpladder::psnr(deep.data(), deep.data(), kPastFourBillion, result.data()),
            cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(Psnr, CountsPastFourBillionSamples) {
  SKIP_WITHOUT_GPU_MEMORY(2 * kPastFourBillion);
  const DeviceArray<std::uint8_t> images(2 * kPastFourBillion);
  std::uint8_t* white = images.data() + kPastFourBillion;
  check(cudaMemset(images.data(), 0, kPastFourBillion));
  check(cudaMemset(white, 255, kPastFourBillion));
  const DeviceArray<Psnr> result(1);
  check(warpladder::psnr(images.data(), white, kPastFourBillion, result.data()));
  EXPECT_EQ(result.values()[0].mse, 65'025);
}

}  // namespace
}  // namespace ladder::test
