// The sizes at which the sort is timed, verified and explained.
#include "cases/registry.hpp"

namespace ladder {
namespace {

std::vector<Workload> skewed(std::size_t count) {
  return {special_workload(count, "all_equal"), special_workload(count, "ascending"),
          special_workload(count, "few_bits")};
}

Suites suites() {
  const std::vector<std::string> no_stage = {kLibrary, "cub", "limit"};
  return {
      {"full", {{"u32"}, {{1 << 16}, {1 << 20}, {1 << 24}, {1 << 28}}}},
      {"full", {{"u32"}, skewed(1 << 28), no_stage}},
      {"full", {{"f32", "u64"}, {{1 << 28}}}},
      {"quick", {{"u32"}, {{1 << 24}}}},
      {"verify", {{"u32"}, {{0, 0, nullptr, "one_byte"}, {33}, {20'003, 3, nullptr, "one_byte"}}}},
      {"verify", {{"u32"}, skewed(1000), no_stage}},
      {"verify", {{"f32", "u64"}, {{1000}, {1001, 1}}}},
      {"explain", {{"u32"}, {{1 << 15}}}},
  };
}

const bool kAdded = add_problem("sort", suites());

}  // namespace
}  // namespace ladder
