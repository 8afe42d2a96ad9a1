#include "measure.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "runtime.hpp"
#include "spread.hpp"

namespace ladder {
namespace {

constexpr std::size_t kMostSamples = 101;

/// Google Benchmark would count only the timed part towards its minimum time, and repeat a
/// 5 microsecond kernel, flush and all, for minutes. So the warm-up run decides.
std::size_t samples_for(double seconds) {
  constexpr double kSecondsPerCase = 0.06;
  const double least = seconds < kSecondsPerCase / 3 ? 11 : 3;
  return static_cast<std::size_t>(
             std::clamp(kSecondsPerCase / seconds, least, 1.0 * kMostSamples)) |
         1;
}

void require_right(const Verdict& verdict, const std::string& when) {
  if (!verdict.right) throw std::runtime_error("wrong " + when + ": " + verdict.describe());
}

/// The samples that choose the shape are not reused: the best of several draws is too lucky.
void select_fastest_tuning(Trial& trial, Execution execution, Stopwatch& stopwatch) {
  constexpr int kSamplesEach = 7;
  int fastest = 0;
  double best = std::numeric_limits<double>::infinity();
  for (int tuning = 0; tuning < trial.tunings(); ++tuning) {
    trial.tuning = tuning;
    trial.launch(stopwatch.stream());  // the first launch loads the kernel, which may wait
    std::vector<double> samples(kSamplesEach);
    for (double& sample : samples) sample = stopwatch.time(trial, execution);
    if (const double median = spread_of(samples).median; median < best) {
      best = median;
      fastest = tuning;
    }
  }
  trial.tuning = fastest;
}

void measure_or_throw(const Case& one, Stopwatch& stopwatch, benchmark::State& state) {
  const std::unique_ptr<Trial> trial = one.prepare();
  const Execution execution = one.variant.execution;
  const bool on_gpu = execution != Execution::kOnHost;

  if (trial->tunings() > 1) select_fastest_tuning(*trial, execution, stopwatch);
  require_right(run_and_judge(*trial, stopwatch.stream()), "before timing");
  const std::size_t wanted = samples_for(stopwatch.time(*trial, execution));
  if (on_gpu && wanted == kMostSamples) stopwatch.settle(*trial, execution);

  std::vector<double> samples;
  bool throttled = false;
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(wanted))) {
    for (std::size_t sample = 1; sample <= wanted; ++sample) {
      if (sample == wanted) trial->poison(stopwatch.stream());
      samples.push_back(stopwatch.time(*trial, execution));
      state.SetIterationTime(samples.back());
      const bool ask_driver = sample == wanted / 2 || sample == wanted;
      if (on_gpu && ask_driver) throttled = throttled || stopwatch.throttled();
    }
  }
  const Verdict verdict = trial->judge();
  require_right(verdict, "after timing");

  const Spread spread = spread_of(samples);
  state.counters["median_s"] = spread.median;
  state.counters["p10_s"] = spread.p10;
  state.counters["p90_s"] = spread.p90;
  state.counters["bytes"] = static_cast<double>(trial->bytes());
  state.counters["scratch_bytes"] = static_cast<double>(trial->scratch_bytes());
  state.counters["noisy"] = spread.noisy() ? 1 : 0;
  state.counters["throttled"] = throttled ? 1 : 0;
  if (trial->operations() > 0) {
    state.counters["operations"] = static_cast<double>(trial->operations());
  }
  if (verdict.relative_error) state.counters["relative_error"] = *verdict.relative_error;
}

}  // namespace

bool measure(const Case& one, Stopwatch& stopwatch, benchmark::State& state) {
  const auto stop = [&](const std::string& message) { state.SkipWithError(message.c_str()); };
  try {
    measure_or_throw(one, stopwatch, state);
    return true;
  } catch (const DoesNotFit& reason) {
    stop(kSkipPrefix + std::string(reason.what()));
    return true;
  } catch (const CudaError& error) {
    const bool out_of_memory = error.status() == cudaErrorMemoryAllocation;
    stop((out_of_memory ? kSkipPrefix : "") + std::string(error.what()));
    return out_of_memory;
  } catch (const std::exception& error) {
    stop(error.what());
    return false;
  }
}

}  // namespace ladder
