// The parts of the harness that a problem relies on, apart from any one problem.
#include <cmath>
#include <numeric>

#include "cases/approximate.hpp"
#include "cases/array_verdict.hpp"
#include "families/line_sum/input.hpp"
#include "families/scan/input.hpp"
#include "support.hpp"

namespace ladder::test {
namespace {

TEST(Names, GiveABatchThreeSides) {
  const Workload batched = batch_workload(64, {4096, 1024}, 1);
  EXPECT_EQ(batched.name(), "64x4096x1024/offset_1");
  EXPECT_EQ(batched.count, std::size_t{1} << 28);
  EXPECT_EQ(matrix_workload({0, 5}).name(), "0x5");
}

TEST(Names, TellTheTypesOfSixteenBitsApart) {
  EXPECT_EQ(type_name<__half>(), "f16");
  EXPECT_EQ(type_name<__nv_bfloat16>(), "bf16");
  EXPECT_EQ(type_name<std::uint16_t>(), "u16");
}

TEST(Approximate, TheDeviceCountsWhatAgrees) {
  constexpr std::size_t kCount = 70'001;
  std::vector<float> got(kCount, 1.25F);
  std::vector<Approximate> expected(kCount, {1, 0.25F});
  got[0] = NAN;
  got[1] = expected[1].value = expected[2].value = NAN;
  got.back() = 1.26F;
  const DeviceArray<float> got_on_device(got);
  const DeviceArray<Approximate> expected_on_device(expected);
  EXPECT_EQ(count_agreeing(got_on_device.data(), expected_on_device.data(), kCount), kCount - 3);
}

TEST(Cases, BringTheLibraryAlongWithAStage) {
  std::vector<std::string> names;
  for (const Case& one : cases("explain", {"03_sequential_addressing"}))
    names.push_back(one.name());
  EXPECT_EQ(names, (std::vector<std::string>{"sum/03_sequential_addressing/f32/131072",
                                             "sum/library/f32/131072"}));
}

TEST(Cases, CanBeOneProblemsLibraryAlone) {
  const std::vector<Case> chosen = cases("explain", {"sum.library"});
  ASSERT_EQ(chosen.size(), 1U);
  EXPECT_EQ(chosen.front().name(), "sum/library/f32/131072");
  EXPECT_THROW(cases("explain", {"none.library"}), std::invalid_argument);
  EXPECT_THROW(cases("none", {}), std::invalid_argument);
}

TEST(ArrayVerdict, NamesTheFirstWrongElement) {
  std::vector<float> expected(24);
  std::iota(expected.begin(), expected.end(), 0.0F);
  std::vector<float> got = expected;
  const auto judge = [&](ResultShape shape) {
    return judge_device_array(DeviceArray(got).data(), expected.data(), shape);
  };
  EXPECT_TRUE(judge({1, 6, 4}).right);
  got[17] = got[23] = -1;
  EXPECT_FALSE(judge({1, 6, 4}).right);
  EXPECT_EQ(judge({1, 6, 4}).describe(), "got -1 in row 4, column 1, expected 17");
  EXPECT_EQ(judge({2, 3, 4}).got, "-1 in matrix 1, row 1, column 1");
}

TEST(ArrayVerdict, IsExactUnlessGivenARule) {
  const float got = 1.001F;
  const double expected = 1;
  const auto near = [](float left, double right) { return std::abs(left - right) < 0.01; };
  EXPECT_FALSE(judge_host_array(&got, &expected, {1, 1, 1}).right);
  EXPECT_TRUE(judge_host_array(&got, &expected, {1, 1, 1}, near).right);
  const float not_a_number = NAN;
  EXPECT_FALSE(judge_host_array(&not_a_number, &not_a_number, {1, 1, 1}).right);
}

TEST(LineSums, CountTheirTotalsWhereTheyAreOverOnePercent) {
  const Workload workload = matrix_workload({100, 99});
  EXPECT_EQ(LineSumInput(workload, Lines::kRows).must_write, 100 * sizeof(float));
  EXPECT_EQ(LineSumInput(workload, Lines::kColumns).must_write, 0U);
}

TEST(ScanReference, StartsAfreshInEachMatrixOfABatch) {
  Workload ones = batch_workload(2, {2, 2});
  ones.values = [](std::size_t /*index*/) { return 1; };
  const auto input = ScanInput<float, float>::make(ones, {false, true});
  const std::vector<float> sums(input->sums.get(), input->sums.get() + input->count);
  EXPECT_EQ(sums, (std::vector<float>{1, 1, 2, 2, 1, 1, 2, 2}));
}

}  // namespace
}  // namespace ladder::test
