// The inputs that `warpladder check` wants tried.
// python/warpladder/_commands/exercises/harness.py writes them.
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "cases/trial.hpp"

namespace ladder {

struct Step {
  std::string type;
  /// How many times the job runs with the same memory.
  int runs = 1;
  Workload workload;
};

/// Each step is: type, runs, offset, special input in quotes, 1 if it is unfilled, the shape's
/// length and its sides, the number of chosen values and those values.
std::vector<Step> read_plan(std::istream& text);

}  // namespace ladder
