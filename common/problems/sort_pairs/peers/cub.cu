#include <cub/device/device_radix_sort.cuh>

#include "families/reduction/device_trial.hpp"
#include "peers/cub_call.hpp"
#include "sort_pairs/input.hpp"

namespace ladder {
namespace {

void sort_pairs(const PairsJob& job) {
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, job.keys, job.sorted_keys, job.values,
                                           job.sorted_values, static_cast<int>(job.count), 0, 32,
                                           job.stream);
  });
}

const bool kAdded = add_cub_peer<DeviceTrial<PairsInput, &sort_pairs>>();

}  // namespace
}  // namespace ladder
