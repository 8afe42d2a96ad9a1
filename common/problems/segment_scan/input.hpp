#pragma once

#include "families/segments/input.hpp"
#include "segment_scan/job.hpp"

namespace ladder {

struct SegmentScanInput : SegmentsInputFor<SegmentScanJob<float>, SegmentResult::kRunningSums> {
  static constexpr const char* kProblem = "segment_scan";
  using SegmentsInputFor::SegmentsInputFor;
};

}  // namespace ladder
