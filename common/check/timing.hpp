#pragma once

#include <cstddef>
#include <string>

#include "cases/exhibit.hpp"
#include "cases/trial.hpp"

namespace ladder {

struct Timing {
  /// type/shape
  std::string input;
  Verdict verdict;
  std::size_t bytes = 0;
  double median_seconds = 0;
  double limit_seconds = 0;  ///< if it was timed too
  Exhibit exhibit = {};      ///< of a wrong result
};

/// Times the one stage in this program with the benchmark's stopwatch, on the largest input of its
/// problem's quick suite that fits. Throws DoesNotFit if none does.
Timing time_on_largest_input();

/// For a program that holds one stage and a limit.
Timing time_beside_limit(const Workload& workload);

}  // namespace ladder
