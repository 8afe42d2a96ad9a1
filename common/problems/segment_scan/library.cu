#include <warpladder/segments.cuh>

#include "segment_scan/add_stage.hpp"

namespace {

template <typename T>
void launch(const ladder::SegmentScanJob<T>& job) {
  const warpladder::Segments<int> segments{job.offsets, job.segments, job.count};
  auto& workspace = job.scratch.workspace(warpladder::segment_scratch_bytes<T>(segments));
  ladder::check(warpladder::segment_scan(job.input, segments, job.output, workspace, job.stream));
}

}  // namespace

LADDER_ADD_STAGE(ladder::kLibrary, ladder::kNoCap, "")
