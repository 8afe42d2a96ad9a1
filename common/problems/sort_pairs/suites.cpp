// The sizes at which the sort of pairs is timed and verified.
#include "cases/registry.hpp"

namespace ladder {
namespace {

Suites suites() {
  return {
      {"full", {{"u32"}, {{1 << 28}}}},
      {"quick", {{"u32"}, {{1 << 24}}}},
      {"verify", {{"u32"}, {{0}, {1001, 1}, special_workload(9000, "few_bits")}}},
  };
}

const bool kAdded = add_problem("sort_pairs", suites());

}  // namespace
}  // namespace ladder
