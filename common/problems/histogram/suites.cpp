// The sizes at which the histogram is timed, verified and explained.
#include "cases/registry.hpp"

namespace ladder {
namespace {

Suites suites() {
  const auto same = [](std::size_t count) { return special_workload(count, "one_value"); };
  return {
      {"full", {{"u8"}, {{1 << 20}, {1 << 24}, same(1 << 24), {1 << 30}, same(1 << 30)}}},
      {"full", {{"f32"}, {{1 << 28}}}},
      {"quick", {{"u8"}, {{1 << 24}}}},
      {"verify", {{"u8", "f32"}, {{0}, {1}, {33, 1}, {40'003, 3}, same(5001)}}},
      {"explain", {{"u8"}, {{1 << 17}}}},
  };
}

const bool kAdded = add_problem("histogram", suites());

}  // namespace
}  // namespace ladder
