#include "timing.hpp"

#include <algorithm>
#include <vector>

#include "cases/registry.hpp"
#include "runtime.hpp"
#include "spread.hpp"
#include "stopwatch.hpp"

namespace ladder {
namespace {

double median_time(Trial& trial, Execution execution, Stopwatch& stopwatch) {
  constexpr double kSlowSeconds = 0.02;
  const auto once = [&] {
    trial.restore();
    return stopwatch.time(trial, execution);
  };
  std::vector<double> samples(once() > kSlowSeconds ? 3 : 21);
  std::generate(samples.begin(), samples.end(), once);
  return spread_of(samples).median;
}

Timing time_case(const Case& one, Stopwatch& stopwatch) {
  const std::unique_ptr<Trial> trial = one.prepare();
  Timing timing{one.variant.type + "/" + one.workload.name(), {}, trial->bytes()};
  try {
    timing.verdict = run_and_judge(*trial, stopwatch.stream());
    if (!timing.verdict.right) {
      trial->show(timing.exhibit);
      return timing;
    }

    timing.median_seconds = median_time(*trial, one.variant.execution, stopwatch);
    timing.verdict = trial->judge();
    if (!timing.verdict.right) trial->show(timing.exhibit);
  } catch (const CudaError& error) {
    if (error.status() == cudaErrorMemoryAllocation) throw DoesNotFit(error.what());
    timing.verdict = {false, error.what(), "no error"};
  }
  return timing;
}

/// Zero if the input is too small to have one.
double time_limit(const Case& one, Stopwatch& stopwatch) {
  try {
    const std::unique_ptr<Trial> trial = one.prepare();
    trial->poison(stopwatch.stream());
    std::vector<double> times;
    for (; trial->tuning < trial->tunings(); ++trial->tuning) {
      times.push_back(median_time(*trial, one.variant.execution, stopwatch));
    }
    return *std::min_element(times.begin(), times.end());
  } catch (const DoesNotFit&) {
    return 0;
  }
}

}  // namespace

Timing time_beside_limit(const Workload& workload) {
  const std::unique_ptr<Stopwatch> stopwatch = make_gpu_stopwatch(Cache::kCold);
  Timing timing = time_case({variants().front(), workload}, *stopwatch);
  if (timing.verdict.right)
    timing.limit_seconds = time_limit({variants().back(), workload}, *stopwatch);
  return timing;
}

Timing time_on_largest_input() {
  const std::unique_ptr<Stopwatch> stopwatch = make_gpu_stopwatch(Cache::kCold);
  std::vector<Case> all = cases("quick", {});
  std::stable_sort(all.begin(), all.end(), [](const Case& left, const Case& right) {
    return left.workload.count > right.workload.count;
  });
  for (const Case& one : all) {
    try {
      return time_case(one, *stopwatch);
    } catch (const DoesNotFit&) {
      continue;
    }
  }
  throw DoesNotFit("none of the timed inputs fits this machine");
}

}  // namespace ladder
