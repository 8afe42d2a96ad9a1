#include <random>

#include "support.hpp"

namespace ladder::test {
namespace {

class ScanStages : public testing::TestWithParam<const char*> {};

TEST_P(ScanStages, AreRightOnEmptyAndTinyMatrices) {
  for (const Matrix matrix : {Matrix{0, 5}, {5, 0}, {1, 1}, {2, 2}, {1, 33}, {33, 1}}) {
    expect_right(ours(GetParam()), matrix_workload(matrix));
  }
}

TEST_P(ScanStages, AreRightAroundTheEdgesOfTiles) {
  for (const std::size_t rows : {31, 65, 161}) {
    for (const std::size_t columns : {32, 64, 132}) {
      expect_right(ours(GetParam(), "f32"), matrix_workload({rows, columns}));
    }
  }
}

TEST_P(ScanStages, AreRightAtSeededShapesAndOffsets) {
  std::mt19937 random(4);
  const unsigned bits = simulated() ? 13 : 20;
  for (int draw = 0; draw < (simulated() ? 4 : 30); ++draw) {
    const unsigned row_bits = random() % bits;
    const Matrix matrix{1 + random() % (2U << row_bits),
                        1 + random() % (2U << (bits - 1 - row_bits))};
    expect_right(ours(GetParam()), matrix_workload(matrix, random() % 3));
  }
}

INSTANTIATE_TEST_SUITE_P(Problems, ScanStages,
                         testing::Values("row_scan", "column_scan", "summed_area"),
                         [](const auto& problem) { return problem.param; });

TEST(FlatScanStage, IsRightAroundTheEdgesOfTiles) {
  for (const std::size_t count : {0, 1, 1025, 8192, 16'384, 16'385, 24'577}) {
    expect_right(ours("scan"), {count, count % 2});
  }
}

TEST(SerialScanStages, RefuseARunningSumPastTheirCap) {
  EXPECT_THROW(run_twice(ours("row_scan", "f32").front(), matrix_workload({1, (1 << 20) + 1})),
               DoesNotFit);
}

}  // namespace
}  // namespace ladder::test
