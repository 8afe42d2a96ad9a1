#pragma once

#include <warpladder/segments.cuh>

#include "binding.hpp"

namespace ladder::bindings {

using detail::SegmentResult;

/// The input has `length` rows of `width`, and there are `count + 1` offsets.
template <typename T, typename Out, typename Offset, typename Operator, SegmentResult Result>
cudaError_t segments(Call& call, const Stored<T>* input, const Offset* offsets, Out* output,
                     std::size_t count, std::size_t length, std::size_t width) {
  const warpladder::Segments list{offsets, count, length, width};
  Workspace& workspace = call.workspace(warpladder::segment_scratch_bytes<Stored<T>, Out>(list));
  return detail::segments_of_numbers<Result, Operator>(input, list, output, workspace, call.stream);
}

inline constexpr unsigned kRepeatThreads = 256;
inline constexpr unsigned kRepeatsEach = 8;

/// How many offsets are at most `row`, given that this is from `low` to `high`.
template <typename Offset>
__device__ std::size_t offsets_up_to(const Offset* offsets, std::size_t row, std::size_t low,
                                     std::size_t high) {
  while (low < high) {
    const std::size_t middle = low + (high - low) / 2;
    if (offsets[middle] <= static_cast<std::int64_t>(row)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// A block finds the segments at its two ends, so that each element has a short search.
template <typename Bits, typename Offset>
__global__ void repeat_rows(const Bits* rows, const warpladder::Segments<Offset> list,
                            Bits* output) {
  __shared__ std::size_t bounds[2];
  const std::size_t first = std::size_t{blockIdx.x} * kRepeatThreads * kRepeatsEach;
  const std::size_t end =
      detail::lesser(first + std::size_t{kRepeatThreads} * kRepeatsEach, list.length * list.width);
  if (threadIdx.x < 2) {
    const std::size_t row = (threadIdx.x == 0 ? first : end - 1) / list.width;
    bounds[threadIdx.x] = offsets_up_to(list.offsets, row, 0, list.count + 1);
  }
  __syncthreads();
  for (std::size_t index = first + threadIdx.x; index < end; index += kRepeatThreads) {
    const std::size_t row = list.width == 1 ? index : index / list.width;
    // Before the first offset, it wraps round.
    const std::size_t segment = offsets_up_to(list.offsets, row, bounds[0], bounds[1]) - 1;
    const std::size_t column = index - row * list.width;
    output[index] = segment < list.count ? rows[segment * list.width + column] : Bits{};
  }
}

/// The gradient of the sums: each row gets its segment's row, or zeros if it is in none.
template <typename Bits, typename Offset>
cudaError_t repeat_over_segments(Call& call, const Bits* rows, const Offset* offsets, Bits* output,
                                 std::size_t count, std::size_t length, std::size_t width) {
  const auto blocks = static_cast<unsigned>(
      detail::divide_up(length * width, std::size_t{kRepeatThreads} * kRepeatsEach));
  const warpladder::Segments list{offsets, count, length, width};
  repeat_rows<<<blocks, kRepeatThreads, 0, call.stream>>>(rows, list, output);
  return cudaGetLastError();
}

}  // namespace ladder::bindings
