#include <cub/device/device_radix_sort.cuh>

#include "families/reduction/device_trial.hpp"
#include "peers/cub_call.hpp"
#include "sort/input.hpp"

namespace ladder {
namespace {

template <typename T>
void sort_keys(const SortJob<T>& job) {
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, job.input, job.output,
                                          static_cast<int>(job.count), 0,
                                          static_cast<int>(job.bits), job.stream);
  });
}

template <typename T>
using CubTrial = DeviceTrial<SortInput<T>, &sort_keys<T>>;

const bool kAdded =
    add_cub_peer<CubTrial<std::uint32_t>, CubTrial<std::uint64_t>, CubTrial<float>>();

}  // namespace
}  // namespace ladder
