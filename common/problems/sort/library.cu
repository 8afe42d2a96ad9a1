#include <warpladder/sort.cuh>

#include "families/reduction/device_trial.hpp"
#include "sort/input.hpp"

namespace {

template <typename T>
void launch(const ladder::SortJob<T>& job) {
  const std::size_t bytes = warpladder::sort_scratch_bytes<T>(job.count);
  const warpladder::SortScratch scratch{job.scratch.template take<std::byte>(bytes), bytes};
  ladder::check(warpladder::sort(job.input, job.count, job.output, {}, scratch, job.stream));
}

template <typename T>
using LibraryTrial = ladder::DeviceTrial<ladder::SortInput<T>, &launch<T>>;

const bool kAdded = ladder::add_trials<LibraryTrial<std::uint32_t>, LibraryTrial<std::uint64_t>,
                                       LibraryTrial<float>>(ladder::kLibrary);

}  // namespace
