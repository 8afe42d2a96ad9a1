#include "cross_entropy/suites.hpp"

namespace ladder {

Suites cross_entropy_suites() {
  std::vector<Workload> awkward = matrix_workloads({{0, 5}, {5, 0}, {1, 1}, {9, 3}, {5, 256}});
  awkward.push_back(matrix_workload({2, 16'411}, 1));
  std::vector<Workload> edges;
  for (const char* special : {"far", "masked", "undefined", "ignored", "out_of_range"}) {
    edges.emplace_back(matrix_workload({4, 1101})).special = special;
  }
  return {
      // Two well-known vocabularies. The second misaligns the rows.
      {"full", {{"bf16"}, matrix_workloads({{8192, 128'256}, {16'384, 50'257}})}},
      {"quick", {{"bf16"}, matrix_workloads({{1024, 50'257}})}},
      {"verify", {{"f32", "bf16"}, awkward}},
      {"verify", {{"f32"}, edges}},
  };
}

namespace {

const bool kAdded =
    add_problem("cross_entropy", cross_entropy_suites()) &&
    add_problem("cross_entropy", {{"explain", {{"f32"}, matrix_workloads({{4, 32'768}})}}});

}  // namespace
}  // namespace ladder
