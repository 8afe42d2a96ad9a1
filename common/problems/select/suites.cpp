// The sizes at which select is timed, verified and explained.
#include "cases/registry.hpp"

namespace ladder {
namespace {

std::vector<Workload> by_share(std::size_t count, std::size_t offset = 0) {
  return {{count, offset}, {count, offset, nullptr, "few"}, {count, offset, nullptr, "most"}};
}

Suites suites() {
  return {
      {"full", {{"f32"}, {{1 << 16}, {1 << 20}, {1 << 24}}}},
      {"full", {{"f32"}, by_share(1 << 28)}},
      {"quick", {{"f32"}, {{1 << 24}}}},
      {"verify", {{"f32"}, {{0}, {1}, {33}, {20'003, 3, nullptr, "negative"}}}},
      {"verify", {{"f32"}, by_share(20'001)}},
      {"explain", {{"f32"}, {{1 << 16}}}},
  };
}

const bool kAdded = add_problem("select", suites());

}  // namespace
}  // namespace ladder
