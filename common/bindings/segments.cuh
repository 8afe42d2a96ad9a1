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

}  // namespace ladder::bindings
