#include "column_recurrence/problem.hpp"

namespace ladder {

Suites column_recurrence_suites() {
  std::vector<Workload> awkward = matrix_workloads({{0, 5}, {5, 0}, {1, 1}});
  // With many columns a thread has a line, and with few a team has. Long lines are cut into chunks.
  for (const Matrix matrix : {Matrix{37, 69}, {401, 9}, {70, 3}, {3101, 2}}) {
    awkward.push_back(batch_workload(2, matrix, 1));
    awkward.back().special = "given_start";
  }
  for (const char* special : {"long_memory", "restarts"}) {
    awkward.emplace_back(matrix_workload({401, 8})).special = special;
  }
  return {
      {"full", {{"f32"}, {batch_workload(8, {4096, 2048})}}},
      {"quick", {{"f32"}, {batch_workload(8, {2048, 2048})}}},
      {"verify", {{"f32"}, awkward}},
  };
}

namespace {

const bool kAdded = add_problem("column_recurrence", column_recurrence_suites());

}  // namespace
}  // namespace ladder
