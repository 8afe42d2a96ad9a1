#include "families/row_map/normalising.hpp"

namespace ladder {

Suites normalising_suites(const std::vector<std::string>& specials) {
  // 2^28 elements each. 50,257 is the size of a well-known vocabulary, and misaligns the rows.
  const std::vector<Workload> timed = matrix_workloads(
      {{1'048'576, 256}, {65'536, 4096}, {8192, 32'768}, {5341, 50'257}, {2048, 131'072}});
  std::vector<Workload> awkward = matrix_workloads({{0, 5}, {5, 0}, {1, 1}, {9, 3}, {5, 256}});
  awkward.push_back(matrix_workload({2, 16'411}, 1));
  std::vector<Workload> edges;
  for (const std::string& special : specials) {
    for (const Matrix matrix : {Matrix{3, 37}, Matrix{3, 16'500}}) {
      edges.emplace_back(matrix_workload(matrix)).special = special;
    }
  }
  return {
      {"full", {{"f32", "bf16"}, timed}},
      {"full", {{"f16"}, {timed[1]}, {kLibrary, "limit"}}},
      {"quick", {{"f32"}, matrix_workloads({{1024, 32'768}})}},
      {"verify", {{"f32", "f16", "bf16"}, awkward}},
      {"verify", {{"f32"}, edges}},
      {"explain", {{"f32"}, matrix_workloads({{4, 32'768}})}},
  };
}

}  // namespace ladder
