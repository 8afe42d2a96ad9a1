#include "families/row_map/backward.hpp"

#include "inputs/seeded.hpp"

namespace ladder {

Suites backward_suites(const std::vector<std::string>& specials) {
  // 2^27 elements each, at the widths of a small, a large and a very large model.
  const std::vector<Workload> timed =
      matrix_workloads({{174'762, 768}, {32'768, 4096}, {8192, 16'384}});
  // Rows for some lanes, a warp and several warps; then rows too long to hold, and unaligned ones.
  std::vector<Workload> awkward =
      matrix_workloads({{0, 5}, {5, 0}, {1, 1}, {150, 3}, {37, 256}, {9, 2048}, {2, 16'400}});
  awkward.push_back(matrix_workload({5, 1101}, 1));
  std::vector<Workload> edges;
  for (const std::string& special : specials) {
    edges.emplace_back(matrix_workload({3, 37})).special = special;
  }
  return {
      {"full", {{"bf16"}, timed}},
      {"quick", {{"bf16"}, matrix_workloads({{8192, 4096}})}},
      {"verify", {{"f32", "bf16"}, awkward}},
      {"verify", {{"f32"}, edges}},
      {"verify", {{"f32"}, matrix_workloads({{2, 12'301}}), {kLibrary}}},  // long and unaligned
      {"explain", {{"f32"}, matrix_workloads({{64, 1024}})}},
  };
}

double output_gradient_at(std::size_t index, std::size_t columns) {
  return uniform(index / columns, -1, 1, 4) + uniform(index, -1, 1, 5);
}

}  // namespace ladder
