#include <random>

#include "support.hpp"

namespace ladder::test {
namespace {

Workload listed(const std::vector<int>& ids) {
  return {ids.size() / 2, 0, [ids](std::size_t at) { return ids[at]; }};
}

void expect_kept(const std::vector<int>& ids, const std::string& kept) {
  for (const Variant& stage : ours("matching")) {
    const Verdict verdict = run_twice(stage, listed(ids));
    EXPECT_TRUE(verdict.right) << stage.name << ": " << verdict.describe();
    EXPECT_EQ(verdict.got, kept + " pairs kept") << stage.name;
  }
}

TEST(MatchingStages, KeepTheKnownPairs) {
  expect_kept({}, "0");
  expect_kept({0, 1, 0, 5, 1, 2, 2, 3, 3, 4, 4, 5}, "3");
  expect_kept({3, 3, 3, 4, 0, 0}, "1");
  expect_kept({1, 2, 0, 1, 2, 3}, "1");  // maximal, where the maximum is two
}

TEST(MatchingStages, AreRightAtSeededSizesAndOffsets) {
  std::mt19937 random(8);
  const int bits = simulated() ? 10 : 22;
  for (int draw = 0; draw < (simulated() ? 8 : 30); ++draw) {
    const std::size_t most = std::size_t{2} << random() % bits;
    expect_right(ours("matching"), {random() % most, random() % 4});
  }
}

TEST(MatchingStages, AreRightOnAShortPath) {
  expect_right(ours("matching"), special_workload(257, "path"));
}

TEST(MatchingStages, RefuseIdsOutOfRange) {
  for (const Variant& stage : ours("matching")) {
    for (const int bad : {4, -1, 1 << 30}) {
      EXPECT_THROW(run_twice(stage, listed({0, 1, 1, bad})), CudaError) << stage.name;
      EXPECT_THROW(run_twice(stage, listed({bad, 1, 2, 3})), CudaError) << stage.name;
    }
  }
}

TEST(MatchingStages, GiveUpOnALongPathThatTheLibraryFinishes) {
  SKIP_IN_SIMULATOR();
  const Workload path = special_workload(100'000, "path");
  for (const Variant& stage : ours("matching")) {
    if (stage.name == kLibrary) {
      EXPECT_EQ(run_twice(stage, path).got, "50000 pairs kept") << stage.name;
    } else {
      EXPECT_THROW(run_twice(stage, path), DoesNotFit) << stage.name;
    }
  }
}

}  // namespace
}  // namespace ladder::test
