#include "families/reduction/peers/writing_limit.cuh"
#include "families/segments/peers/limit.cuh"
#include "segment_scan/input.hpp"

namespace ladder {
namespace {

const bool kAdded = add_writing_limit<SegmentScanInput, SegmentsLimitTrial<SegmentScanInput>>();

}  // namespace
}  // namespace ladder
