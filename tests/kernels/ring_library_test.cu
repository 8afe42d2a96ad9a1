// The library uses its ring of tiles only for large inputs, so most of these launch it directly.
#include <cuda_fp16.h>

#include <cmath>
#include <cstdint>
#include <warpladder/recurrence.cuh>
#include <warpladder/select.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"

namespace ladder::test {
namespace {

namespace detail = warpladder::detail;
using detail::WorkspaceLayout;
using warpladder::Plus;
using warpladder::Unchanged;

class Ring : public testing::Test {
 protected:
  using Sums = detail::ScanTask<detail::SumTypes<float>, Plus, Unchanged, Unchanged>;

  void SetUp() override {
    const DeviceArray<float> one(std::vector<float>{1});
    if (!scan(Sums{}, one.data(), 1, 1, one.data(), 1)) GTEST_SKIP() << "needs sm_90 or newer";
  }

  template <typename Task, typename T>
  bool scan(const Task& task, const T* input, std::size_t rows, std::size_t columns, T* output,
            unsigned blocks) {
    using Job = detail::ScanJob<Task>;
    const auto pitch = static_cast<std::ptrdiff_t>(columns);
    const Job job{task,
                  input,
                  output,
                  {1, rows, columns},
                  pitch,
                  pitch,
                  WorkspaceLayout::tickets(workspace_),
                  WorkspaceLayout::extra<detail::Slot<typename Job::State>>(workspace_)};
    return detail::launch_ring(detail::ScanInRing<Job>{job}, rows * columns, job.tickets, nullptr,
                               blocks);
  }

  template <typename Job, typename T>
  void expect_kept(Job job, const DeviceArray<T>& output, const std::vector<T>& expected) {
    const DeviceArray<std::size_t> kept(1);
    std::vector<T> wanted = output.values();
    std::copy(expected.begin(), expected.end(), wanted.begin());
    job.kept = kept.data();
    job.slots = WorkspaceLayout::extra<detail::Slot<std::size_t>>(workspace_);
    ASSERT_TRUE(detail::launch_ring(detail::SelectInRing<Job>{job}, job.count,
                                    WorkspaceLayout::tickets(workspace_), nullptr, 2));
    EXPECT_EQ(kept.values()[0], expected.size());
    EXPECT_TRUE(output.values() == wanted);
  }

 private:
  warpladder::Workspace workspace_{1 << 20};
};

constexpr std::size_t kTile = detail::ScanRingShape<detail::SumTypes<float>>::kTile;

TEST_F(Ring, GivesTheSameBitsWithAnyNumberOfBlocks) {
  const std::size_t count = (simulated() ? 6 : 300) * kTile + 5;
  const std::vector<float> values =
      made(count, [](std::size_t at) { return static_cast<float>(uniform(at, 0, 1)); });
  const DeviceArray<float> input(values);
  const DeviceArray<float> alone(count);
  const DeviceArray<float> together(count);
  ASSERT_TRUE(scan(Sums{}, input.data(), 1, count, alone.data(), 1));
  ASSERT_TRUE(scan(Sums{}, input.data(), 1, count, together.data(), ~0U));
  const std::vector<float> got = alone.values();
  EXPECT_TRUE(got == together.values());
  double sum = 0;
  for (std::size_t at = 0; at < count; ++at) {
    sum += values[at];
    ASSERT_NEAR(got[at], sum, 1e-6 * sum) << at;
  }
}

/// Two maps x -> a x + b modulo 2^16, each in the halves of a word. Their order matters.
struct Compose {
  __host__ __device__ unsigned operator()(unsigned first, unsigned second) const {
    const unsigned scale = second >> 16;
    return (first >> 16) * scale << 16 | (((first & 0xffff) * scale + second) & 0xffff);
  }
};

TEST_F(Ring, RestartsAnExclusiveScanInPlaceWhereverARowStarts) {
  using Task = detail::ScanTask<detail::ScanTypes<unsigned, unsigned, unsigned>, Compose, Unchanged,
                                Unchanged>;
  constexpr unsigned kStart = 3 << 16 | 7;
  // At a tile's start, at a warp's, at a strip's, and within a vector.
  for (const std::size_t columns : {kTile, kTile + 32 * 28, kTile + 28, 2 * kTile - 1}) {
    std::vector<unsigned> values = made(2 * columns, [](std::size_t at) {
      return static_cast<unsigned>(random_bits(at)) | 1 << 16;
    });
    const DeviceArray<unsigned> array(values);
    ASSERT_TRUE(
        scan(Task{1 << 16, kStart, {}, {}, {}, true}, array.data(), 2, columns, array.data(), 2));
    unsigned running = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (at % columns == 0) running = kStart;
      running = Compose{}(running, std::exchange(values[at], running));
    }
    EXPECT_TRUE(array.values() == values) << columns;
  }
}

TEST_F(Ring, SolvesARecurrenceAlsoWhereItMustStep) {
  using Task = detail::RecurrenceTask<float>;
  constexpr std::size_t kColumns = 15'001;
  std::vector<float> a =
      made(3 * kColumns, [](std::size_t at) { return at % 7 == 0 ? -1.F : 1.F; });
  std::vector<float> b = made(3 * kColumns, [](std::size_t at) { return at % 3 == 0 ? 1.F : 0.F; });
  // One tile grows and shrinks again. In the next row, the value stays too large to compose.
  a[5000] = 0x1p100F;
  a[5002] = 0x1p-100F;
  a[kColumns + 900] = 0x1p100F;
  const std::vector<float> starts{2, -3, 5};
  const DeviceArray<float> factors(a);
  const DeviceArray<float> terms(b);
  const DeviceArray<float> of_rows(starts);
  constexpr Task::Map kSame{Task::Map::kOne, 0};
  const Task task{{kSame, kSame, {}, {}, {}, false}, terms.data(), of_rows.data()};
  ASSERT_TRUE(scan(task, factors.data(), 3, kColumns, terms.data(), 3));
  for (std::size_t at = 0; at < b.size(); ++at) {
    b[at] += a[at] * (at % kColumns == 0 ? starts[at / kColumns] : b[at - 1]);
  }
  EXPECT_TRUE(terms.values() == b);
}

struct IsKept {
  __host__ __device__ bool operator()(int value) const {
    return value % 3 == 0 && value / 9000 != 1;
  }
};

TEST_F(Ring, SelectsByATestOrAMaskAndWritesNothingMore) {
  const std::vector<int> values =
      made(3 * kTile + 7, [](std::size_t at) { return static_cast<int>(at); });
  const auto mask = made(values.size(), [](std::size_t at) -> std::uint8_t {
    return IsKept{}(static_cast<int>(at)) ? 255 : 0;
  });
  std::vector<int> expected;
  std::copy_if(values.begin(), values.end(), std::back_inserter(expected), IsKept{});
  const DeviceArray<int> input(values);
  const DeviceArray<std::uint8_t> flags(mask);
  const DeviceArray<int> tested(values.size());
  const DeviceArray<int> masked(values.size());
  expect_kept(
      detail::SelectJob<IsKept, int>{{input.data(), {}}, values.size(), tested.data(), nullptr, {}},
      tested, expected);
  expect_kept(
      detail::SelectJob<detail::IsSet, int, std::uint8_t>{
          {input.data(), {flags.data(), {}}}, values.size(), masked.data(), nullptr, {}},
      masked, expected);
}

constexpr unsigned kFollowed = 2500;

/// One warp publishes every total, and asks at every `step`th. Rows have 2100 tiles.
__global__ void follow(detail::Slot<unsigned>* slots, unsigned step, unsigned* before) {
  detail::Follower<unsigned, 2> follower(slots, 1 << 16);
  for (unsigned tile = 0; tile < kFollowed; ++tile) {
    if (tile % step == 0) {
      const unsigned found = follower.before({tile, 1}, tile - tile % 2100, Compose{});
      if (threadIdx.x == 0) before[tile / step] = found;
    }
    follower.publish({tile, 1}, (2 * tile + 1) << 16 | tile);
  }
}

TEST(Follower, KeepsTheOrderThroughItsLevelsAndRestarts) {
  constexpr unsigned kStep = 83;
  const DeviceArray<detail::Slot<unsigned>> slots(
      detail::Follower<unsigned, 2>::slots_for(kFollowed));
  const DeviceArray<unsigned> before(kFollowed / kStep + 1);
  follow<<<1, 32>>>(slots.data(), kStep, before.data());
  std::vector<unsigned> expected;
  for (unsigned tile = 0, running = 0; tile < kFollowed; ++tile) {
    if (tile % 2100 == 0) running = 1 << 16;
    if (tile % kStep == 0) expected.push_back(running);
    running = Compose{}(running, (2 * tile + 1) << 16 | tile);
  }
  EXPECT_EQ(before.values(), expected);
}

TEST(LargeRecurrence, OfHalvesIsRightWithTheScratchThatItAsksFor) {
  SKIP_IN_SIMULATOR();
  constexpr std::size_t kColumns = (1 << 22) + 3;
  const DeviceArray<__half> a(
      made(2 * kColumns, [](std::size_t at) { return __half(at % 999 == 0 ? 0.F : 1.F); }));
  const DeviceArray<__half> b(std::vector<__half>(2 * kColumns, __half(1.F)));
  warpladder::Workspace workspace(warpladder::recurrence_scratch_bytes<__half>(2, kColumns));
  check(warpladder::recurrence(a.data(), b.data(), {2, kColumns}, b.data(), {}, workspace));
  const std::vector<__half> got = b.values();
  for (std::size_t at = 0; at < got.size(); ++at) {
    ASSERT_EQ(static_cast<float>(got[at]), 1 + std::min(at % 999, at % kColumns)) << at;
  }
}

}  // namespace
}  // namespace ladder::test
