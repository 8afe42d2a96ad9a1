#include <algorithm>
#include <cstdint>
#include <cstring>
#include <warpladder/scan.cuh>
#include <warpladder/select.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"
#include "large_input.hpp"

namespace ladder::test {
namespace {

struct Point {
  Point(std::size_t bits) : x(static_cast<int>(bits)), y(x + 1), z(x + 2) {}
  int x;
  int y;
  int z;
};

struct IsOdd {
  template <typename T>
  __host__ __device__ bool operator()(T value) const {
    return value % 2 != 0;
  }
  __host__ __device__ bool operator()(Point point) const { return point.z % 2 != 0; }
};

/// The output must hold `expected`, and the poison after it.
template <typename T>
void expect_kept(const OffsetArray<T>& output, std::size_t room,
                 const DeviceArray<std::size_t>& kept, std::vector<T> expected) {
  ASSERT_EQ(kept.values()[0], expected.size());
  T poisoned = T(0);
  std::memset(static_cast<void*>(&poisoned), std::is_integral_v<T> ? 0x80 : 0xff, sizeof(T));
  expected.resize(room, poisoned);
  EXPECT_EQ(output.agreement_with(expected), room);
}

template <typename T>
class Selecting : public testing::Test {};
using SelectTypes = testing::Types<std::uint8_t, std::int64_t, Point>;
TYPED_TEST_SUITE(Selecting, SelectTypes);

TYPED_TEST(Selecting, KeepsByATestOrByAMask) {
  using T = TypeParam;
  for (const std::size_t count : {0, 1, 7168, 15'001}) {
    for (const std::size_t offset : {0, 1}) {
      SCOPED_TRACE(testing::Message() << count << " + " << offset);
      const std::vector<T> values =
          made(count, [](std::size_t at) { return T(random_bits(at) >> 40); });
      const auto flags =
          made(count, [&](std::size_t at) { return std::uint8_t(IsOdd{}(values[at]) ? 2 : 0); });
      std::vector<T> expected;
      std::copy_if(values.begin(), values.end(), std::back_inserter(expected), IsOdd{});

      const OffsetArray input(values, offset);
      const OffsetArray mask(flags, count % 2);
      const OffsetArray<T> by_test(count, offset);
      const OffsetArray<T> by_mask(count, 0);
      const DeviceArray<std::size_t> kept(1);
      check(warpladder::select(input.data(), count, by_test.data(), kept.data(), IsOdd{}));
      expect_kept(by_test, count, kept, expected);
      check(cudaMemset(kept.data(), 0xff, sizeof(std::size_t)));
      check(warpladder::select(input.data(), mask.data(), count, by_mask.data(), kept.data()));
      expect_kept(by_mask, count, kept, expected);
    }
  }
}

TEST(Select, SharesAWorkspaceWithAScanAndNeedsUnderAHundredth) {
  constexpr std::size_t kCount = 150'001;  // more tiles than one warp looks back over
  const DeviceArray<std::int64_t> values(std::vector<std::int64_t>(kCount, 1));
  const OffsetArray<std::int64_t> output(kCount, 0);
  const DeviceArray<std::size_t> kept(1);
  warpladder::Workspace workspace(std::max(warpladder::select_scratch_bytes<std::int64_t>(kCount),
                                           warpladder::scan_scratch_bytes<std::int64_t>(kCount)));
  check(warpladder::inclusive_scan(values.data(), kCount, values.data(), workspace));
  check(warpladder::select(values.data(), kCount, output.data(), kept.data(), IsOdd{}, workspace));
  expect_kept(output, kCount, kept,
              made(kCount / 2 + 1, [](std::size_t at) { return std::int64_t(2 * at + 1); }));
  EXPECT_LT(warpladder::select_scratch_bytes<std::uint8_t>(1 << 30), (1U << 30) / 100);
}

TEST(Select, RefusesWhatItCannotUse) {
  const DeviceArray<std::int64_t> values(8);
  const DeviceArray<std::size_t> kept(1);
  std::int64_t* some = values.data();
  const std::uint8_t* no_mask = nullptr;
  warpladder::Workspace small;
  EXPECT_EQ(warpladder::select(some, 4, some, kept.data(), IsOdd{}), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::select(some, 4, some + 4, nullptr, IsOdd{}), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::select(some, no_mask, 4, some + 4, kept.data()), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::select(some, 1 << 20, some + 4, kept.data(), IsOdd{}, small),
            cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::select(some, SIZE_MAX, some + 4, kept.data(), IsOdd{}),
            cudaErrorInvalidValue);
}

TEST(Select, CountsPastFourBillion) {
  SKIP_WITHOUT_GPU_MEMORY(2 * kPastFourBillion + (1 << 26));
  const DeviceArray<std::uint8_t> input(kPastFourBillion);
  const DeviceArray<std::uint8_t> output(kPastFourBillion);
  const DeviceArray<std::size_t> kept(1);
  check(cudaMemset(input.data() + 1, 7, kPastFourBillion - 1));
  check(warpladder::select(input.data(), kPastFourBillion, output.data(), kept.data(), IsOdd{}));
  EXPECT_EQ(kept.values()[0], kPastFourBillion - 1);
  EXPECT_EQ(download(output.data() + kPastFourBillion - 2), 7);
  EXPECT_EQ(download(output.data() + kPastFourBillion - 1), 0x80);
}

}  // namespace
}  // namespace ladder::test
