// CUB's two ways to scan each run of `length` values.
#pragma once

#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>

#if CUB_VERSION >= 300300
#include <cub/device/device_segmented_scan.cuh>
#define LADDER_CUB_SCANS_SEGMENTS
#endif

#include "families/scan/peers/cub.hpp"
#include "peers/cub_call.hpp"
#include "peers/lines.cuh"

namespace ladder {

template <typename From, typename To, typename Combine>
void scan_lines(const ScanJob<float>& job, From from, To to, Combine combine, unsigned length,
                [[maybe_unused]] CubScan way) {
  const unsigned count = count_for_cub(job);
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
#ifdef LADDER_CUB_SCANS_SEGMENTS
    if (way == CubScan::kSegmented) {
      const auto starts = over_indices(LineStart{length});
      const std::int64_t lines = count == 0 ? 0 : count / length;
      return cub::DeviceSegmentedScan::InclusiveSegmentedScan(
          scratch, bytes, from, to, starts, starts + 1, lines, combine, job.stream);
    }
#endif
    return cub::DeviceScan::InclusiveScanByKey(scratch, bytes, over_indices(LineOf{length}), from,
                                               to, combine, count, cuda::std::equal_to<>{},
                                               job.stream);
  });
}

}  // namespace ladder
