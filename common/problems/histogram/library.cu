#include <type_traits>
#include <warpladder/histogram.cuh>

#include "histogram/add_stage.hpp"

namespace {

template <typename T>
void launch(const ladder::HistogramJob<T>& job) {
  auto* counts = reinterpret_cast<std::uint64_t*>(job.counts);
  if constexpr (std::is_integral_v<T>) {
    ladder::check(warpladder::histogram(job.input, job.count, counts, job.stream));
  } else {
    ladder::check(warpladder::histogram(job.input, job.count, {256, 0, 1}, counts, job.stream));
  }
}

const bool kAddedForFloats =
    ladder::add_trials<ladder::DeviceTrial<ladder::HistogramInput<float>, &launch<float>>>(
        ladder::kLibrary);

}  // namespace

LADDER_ADD_STAGE(ladder::kLibrary, ladder::kNoCap, "")
