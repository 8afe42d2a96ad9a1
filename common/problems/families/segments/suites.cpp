#include "families/segments/suites.hpp"

#include <cmath>
#include <initializer_list>

namespace ladder {
namespace {

std::vector<Workload> by_mix(std::size_t count, std::initializer_list<const char*> mixes) {
  std::vector<Workload> workloads;
  for (const char* mix : mixes) {
    workloads.push_back(special_workload(count, mix));
  }
  return workloads;
}

std::vector<Workload> edges() {
  const auto counting = [](std::size_t index) { return static_cast<double>(index) + 1; };
  const auto nan_first = [](std::size_t index) {
    return index == 0 ? NAN : static_cast<double>(index % 3);
  };
  return {
      {0},
      {1},
      {9001, 3},
      special_workload(0, "lengths_0_1"),
      {3, 0, counting, "lengths_0_2_0_1_0"},
      {3, 0, nan_first, "lengths_1_2"},
      {20'001, 0, nan_first, "lengths_9000_3"},
      special_workload(2, "crowd"),
      special_workload(20'001, "lopsided"),
      special_workload(123'040, "tile_edges"),
  };
}

}  // namespace

Suites segment_suites() {
  return {
      {"full", {{"f32"}, {{1 << 20}, {1 << 24}, {1 << 28}}}},
      {"full",
       {{"f32"},
        by_mix(1 << 28, {"mean_4", "mean_16", "mean_256", "mean_4096", "few_long", "power_law"})}},
      {"quick", {{"f32"}, {{1 << 24}}}},
      {"quick", {{"f32"}, by_mix(1 << 24, {"mean_4", "few_long"})}},
      {"verify", {{"f32"}, edges()}},
      {"verify", {{"f32"}, by_mix(2001, {"mean_4", "few_long", "power_law"})}},
      {"explain", {{"f32"}, {{1 << 16}}}},
  };
}

}  // namespace ladder
