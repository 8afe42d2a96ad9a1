// A long sort is judged without a reference, so each way to be wrong is shown to its judge.
#include <vector>

#include "cases/array_verdict.hpp"
#include "sort/input.hpp"
#include "sort_pairs/input.hpp"
#include "support.hpp"

namespace ladder::test {
namespace {

using Key = std::uint32_t;

/// The verdict on the input's own arrays as the result, with some elements replaced.
template <typename Input>
bool passes(const Input& input, const std::vector<std::pair<std::size_t, Key>>& changes) {
  const DeviceMemory<Key> result = allocate<Key>(input.result_count());
  for (std::size_t array = 0; array < input.arrays.size(); ++array) {
    check(cudaMemcpy(result.get() + array * input.count(), input.elements(array),
                     input.count() * sizeof(Key), cudaMemcpyDeviceToDevice));
  }
  for (const auto& [place, key] : changes) upload(result.get() + place, &key, 1);
  return input.judge(result.get()).right;
}

TEST(SortVerdict, NoticesKeysOutOfOrderOrReplacedInALongArray) {
  constexpr std::size_t kSecondPart = kStagingBytes / sizeof(Key) / 2 - 1;
  const SortInput<Key> input(special_workload(kSecondPart + 2, "ascending"));
  const Key before = input.key_at(kSecondPart - 1);
  const Key after = input.key_at(kSecondPart);
  EXPECT_TRUE(passes(input, {}));
  EXPECT_FALSE(passes(input, {{kSecondPart - 1, after}, {kSecondPart, before}}));
  EXPECT_FALSE(passes(input, {{kSecondPart, before}}));
}

TEST(SortVerdict, NoticesPairsThatAreUnstableRepeatedOrParted) {
  constexpr std::size_t kValues = 100;
  const PairsInput equal(special_workload(kValues, "all_equal"));
  EXPECT_TRUE(passes(equal, {}));
  EXPECT_FALSE(passes(equal, {{kValues + 7, 8}, {kValues + 8, 7}}));
  EXPECT_FALSE(passes(equal, {{kValues + 7, 8}}));
  EXPECT_FALSE(passes(equal, {{kValues + 99, 100}}));

  const PairsInput rising(special_workload(kValues, "ascending"));
  EXPECT_TRUE(passes(rising, {}));
  EXPECT_FALSE(passes(rising, {{kValues + 7, 8}, {kValues + 8, 7}}));
}

}  // namespace
}  // namespace ladder::test
