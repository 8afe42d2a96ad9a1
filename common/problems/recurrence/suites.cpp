// The shapes at which the recurrence is timed, verified and explained.
#include "recurrence/problem.hpp"

namespace ladder {
namespace {

Suites suites() {
  std::vector<Workload> awkward = matrix_workloads({{0, 5}, {5, 0}, {1, 1}, {1001, 3}, {35, 256}});
  for (const char* special : {"long_memory", "restarts", "given_start"}) {
    awkward.emplace_back(matrix_workload({2, 10'001})).special = special;
    awkward.emplace_back(matrix_workload({67, 69}, 1)).special = special;
  }
  return {
      {"full", {{"f32"}, matrix_workloads({{65'536, 4096}, {4096, 65'536}, {16, 16'777'216}})}},
      {"quick", {{"f32"}, matrix_workloads({{8192, 4096}})}},
      {"verify", {{"f32"}, awkward}},
      {"explain", {{"f32"}, matrix_workloads({{128, 512}})}},
  };
}

const bool kAdded = add_problem("recurrence", suites());

}  // namespace
}  // namespace ladder
