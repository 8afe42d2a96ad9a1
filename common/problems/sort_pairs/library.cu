#include <warpladder/sort.cuh>

#include "families/reduction/device_trial.hpp"
#include "sort_pairs/input.hpp"

namespace ladder {
namespace {

void sort_pairs(const PairsJob& job) {
  const std::size_t bytes = warpladder::sort_scratch_bytes<std::uint32_t, std::uint32_t>(job.count);
  const warpladder::SortScratch scratch{job.scratch.take<std::byte>(bytes), bytes};
  check(warpladder::sort_pairs(job.keys, job.values, job.count, job.sorted_keys, job.sorted_values,
                               {}, scratch, job.stream));
}

const bool kAdded = add_trials<DeviceTrial<PairsInput, &sort_pairs>>(kLibrary);

}  // namespace
}  // namespace ladder
