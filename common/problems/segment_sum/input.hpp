#pragma once

#include "families/segments/input.hpp"
#include "segment_sum/job.hpp"

namespace ladder {

struct SegmentSumInput : SegmentsInputFor<SegmentSumJob<float>, SegmentResult::kTotals> {
  static constexpr const char* kProblem = "segment_sum";
  using SegmentsInputFor::SegmentsInputFor;
};

}  // namespace ladder
