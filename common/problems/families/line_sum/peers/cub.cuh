#pragma once

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>

#include "families/line_sum/input.hpp"
#include "families/reduction/device_trial.hpp"
#include "peers/cub_call.hpp"
#include "peers/lines.cuh"

namespace ladder {

/// Each of `lines` runs of `length` values is a segment. CUB can be given where each starts, or
/// from 3.1 on just their `OneLength`. Which is faster depends on the shape, so both are timed.
template <bool OneLength, typename Values>
void sum_lines_with_cub(const LineSumJob& job, Values values, std::size_t lines,
                        std::size_t length) {
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    if constexpr (OneLength) {
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values, job.totals,
                                             static_cast<int>(lines), static_cast<int>(length),
                                             job.stream);
    } else {
      const auto starts = over_indices(LineStart{static_cast<unsigned>(length)});
      return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values, job.totals,
                                             static_cast<int>(lines), starts, starts + 1,
                                             job.stream);
    }
  });
}

/// Registers `Sums::run<OneLength>` for each way that this CUB has.
template <typename Input, typename Sums>
bool add_cub_line_sums() {
  constexpr bool kHasOneLength = CUB_VERSION >= 300100;
  if constexpr (kHasOneLength) {
    add_cub_peer<DeviceTrial<Input, &Sums::template run<false>>>("cub_offsets");
  }
  return add_cub_peer<DeviceTrial<Input, &Sums::template run<kHasOneLength>>>();
}

}  // namespace ladder
