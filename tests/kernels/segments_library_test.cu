#include <algorithm>
#include <cmath>
#include <cstdint>
#include <warpladder/segments.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"

namespace ladder::test {
namespace {

using Offsets = std::vector<int>;
using warpladder::Segments;

/// x -> scale * x + shift, modulo 2^32. Maps do not commute, so any change of order shows.
struct Map {
  unsigned scale;
  unsigned shift;
};

struct MapOf {
  __host__ __device__ Map operator()(unsigned value) const { return {value | 1, value}; }
};
struct Compose {
  __host__ __device__ Map operator()(Map first, Map second) const {
    return {first.scale * second.scale, first.shift * second.scale + second.shift};
  }
};
struct ShiftOf {
  __device__ unsigned operator()(Map map) const { return map.shift; }
};

constexpr int kPiece = warpladder::detail::SegmentShape<
    warpladder::detail::ScanTypes<unsigned, Map, unsigned>>::kPiece;

template <typename Length>
Offsets offsets_of(int first, int end, Length length_of) {
  Offsets offsets{first};
  while (offsets.back() < end)
    offsets.push_back(std::min<int>(end, offsets.back() + length_of(offsets.size())));
  return offsets;
}

Offsets seeded_offsets(int first, int end, unsigned most) {
  return offsets_of(first, end,
                    [=](std::size_t at) { return static_cast<int>(random_bits(at) % (most + 1)); });
}

void expect_as_a_loop(const Offsets& offsets, std::size_t length, std::size_t width = 1,
                      std::size_t lead = 0) {
  const std::size_t count = offsets.size() - 1;
  SCOPED_TRACE(testing::Message() << count << " segments of " << length << "x" << width << " + "
                                  << lead);
  const auto values =
      made(length * width, [](std::size_t at) { return static_cast<unsigned>(random_bits(at)); });
  std::vector<unsigned> totals(count * width);
  std::vector<unsigned> running(values.size());
  for (std::size_t at = 0; at < totals.size(); ++at) {
    Map map{1, 0};
    for (int row = offsets[at / width]; row < offsets[at / width + 1]; ++row) {
      const std::size_t place = row * width + at % width;
      map = Compose{}(map, MapOf{}(values[place]));
      totals[at] = running[place] = map.shift;
    }
  }
  const OffsetArray input(values, lead);
  const OffsetArray on_device(offsets, 0);
  const OffsetArray<unsigned> results(totals.size(), 0);
  const OffsetArray<unsigned> apart(values.size(), 0);
  const Segments segments{on_device.data(), count, length, width};
  check(warpladder::segment_transform_reduce(input.data(), segments, results.data(), Map{1, 0},
                                             Compose{}, MapOf{}, ShiftOf{}));
  EXPECT_EQ(results.agreement_with(totals), totals.size());
  const auto& output = lead == 1 ? apart : input;
  check(warpladder::segment_transform_scan(input.data(), segments, output.data(), Map{1, 0},
                                           Compose{}, MapOf{}, ShiftOf{}));
  EXPECT_EQ(output.agreement_with(running), running.size());
}

TEST(Segments, KeepTheirOrderForAnyMixOfLengths) {
  for (const unsigned most : {1, 6, 300})
    expect_as_a_loop(seeded_offsets(0, 4000, most), 4000, 1, most % 2);
  expect_as_a_loop({0, 5, 3 * kPiece, 3 * kPiece + 9}, 3 * kPiece + 9, 1, 3);
}

TEST(Segments, LeaveOutWhatLiesBeforeTheFirstAndAfterTheLast) {
  expect_as_a_loop(seeded_offsets(kPiece + 3, kPiece + 700, 40), 3 * kPiece);
  expect_as_a_loop(seeded_offsets(70, 200, 9), 300, 3);
  expect_as_a_loop({4}, 9);
  expect_as_a_loop({0, 0, 0}, 0);
}

TEST(Segments, EndAnywhereNearTheEndOfAPiece) {
  for (int length = kPiece - 2; length <= kPiece + 2; ++length) {
    expect_as_a_loop({0, length, length, 2 * length, 2 * length + 1}, 2 * length + 1);
  }
}

TEST(Segments, RunThroughManyPiecesAndCrowdsOfEmptyOnes) {
  const int length = simulated() ? 35 * kPiece : 20'000'003;
  expect_as_a_loop({0, 7, length - 1, length}, length);
  Offsets crowd(simulated() ? 3 * kPiece : 10'000'000, 1);
  crowd.front() = 0;
  crowd.back() = 2;
  expect_as_a_loop(crowd, 2);
  if (!simulated()) expect_as_a_loop(seeded_offsets(0, length, 30), length);
}

TEST(Segments, TakeEachColumnOfAMatrixByItself) {
  for (const std::size_t width : {2, 37}) {
    expect_as_a_loop(seeded_offsets(0, 300, 5), 300, width);
    expect_as_a_loop({0, 0, 64, 700, 700, 703}, 703, width, 1);
  }
}

TEST(Segments, GiveZeroOrNanToAnEmptyOneAndKeepNanInItsOwn) {
  const DeviceArray<float> values({1, 2, 3, NAN, 5});
  const DeviceArray<std::int64_t> offsets({0, 0, 2, 2, 3, 4, 5, 5});
  const Segments segments{offsets.data(), 7U, 5U};
  const DeviceArray<float> results(7);
  const auto expect = [&](const std::vector<float>& expected) {
    const std::vector<float> got = results.values();
    for (std::size_t at = 0; at < expected.size(); ++at)
      EXPECT_TRUE(std::isnan(expected[at]) ? std::isnan(got[at]) : got[at] == expected[at]) << at;
  };
  check(warpladder::segment_sum(values.data(), segments, results.data()));
  expect({0, 3, 0, 3, NAN, 5, 0});
  check(warpladder::segment_scan(values.data(), segments, results.data()));
  expect({1, 3, 3, NAN, 5});
  check(warpladder::segment_mean(values.data(), segments, results.data()));
  expect({NAN, 1.5, NAN, 3, NAN, 5, NAN});
}

TEST(Segments, StayInBoundsWhateverTheOffsetsHold) {
  constexpr std::size_t kLength = 9000;
  const DeviceArray<float> values(std::vector<float>(kLength, 1));
  const DeviceArray<int> offsets(made(kLength + 1, [](std::size_t at) {
    return static_cast<int>(random_bits(at) % (3 * kLength)) - int{kLength};
  }));
  for (const std::size_t width : {1, 2}) {
    const Segments segments{offsets.data(), kLength / width, kLength / width, width};
    // The second half guards the first.
    const DeviceArray<float> output(std::vector<float>(2 * kLength, -1));
    check(warpladder::segment_sum(values.data(), segments, output.data()));
    check(warpladder::segment_scan(values.data(), segments, output.data()));
    const std::vector<float> got = output.values();
    EXPECT_EQ(std::count(got.begin() + kLength, got.end(), -1), kLength);
  }
}

TEST(Segments, RefuseWhatTheyCannotUse) {
  const DeviceArray<float> values(std::vector<float>(4, 1));
  const DeviceArray<int> offsets(std::vector{0, 2});
  float* const at = values.data();
  EXPECT_EQ(warpladder::segment_sum(at, Segments<int>{nullptr, 1, 2}, at + 2),
            cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::segment_sum(at, Segments<int>{offsets.data(), 1, 2}, at),
            cudaErrorInvalidValue);
  warpladder::Workspace small;
  EXPECT_EQ(warpladder::segment_scan(at, Segments<int>{offsets.data(), 1, 2}, at, small),
            cudaErrorInvalidValue);
}

}  // namespace
}  // namespace ladder::test
