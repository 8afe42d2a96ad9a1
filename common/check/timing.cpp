#include "timing.hpp"

#include <algorithm>
#include <vector>

#include "cases/registry.hpp"
#include "runtime.hpp"
#include "spread.hpp"
#include "stopwatch.hpp"

namespace ladder {
namespace {

Timing time_case(const Case& one, Stopwatch& stopwatch) {
  constexpr double kSlowSeconds = 0.02;
  const std::unique_ptr<Trial> trial = one.prepare();
  Timing timing{one.variant.type + "/" + one.workload.name(), {}, trial->bytes()};
  try {
    timing.verdict = run_and_judge(*trial, stopwatch.stream());
    if (!timing.verdict.right) {
      trial->show(timing.exhibit);
      return timing;
    }

    const Execution execution = one.variant.execution;
    std::vector<double> samples(stopwatch.time(*trial, execution) > kSlowSeconds ? 3 : 21);
    for (double& sample : samples) sample = stopwatch.time(*trial, execution);
    timing.median_seconds = spread_of(samples).median;
    timing.verdict = trial->judge();
    if (!timing.verdict.right) trial->show(timing.exhibit);
  } catch (const CudaError& error) {
    if (error.status() == cudaErrorMemoryAllocation) throw DoesNotFit(error.what());
    timing.verdict = {false, error.what(), "no error"};
  }
  return timing;
}

}  // namespace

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
