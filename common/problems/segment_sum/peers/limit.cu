#include "families/reduction/peers/writing_limit.cuh"
#include "families/segments/peers/limit.cuh"
#include "segment_sum/input.hpp"

namespace ladder {
namespace {

const bool kAdded = add_writing_limit<SegmentSumInput, SegmentsLimitTrial<SegmentSumInput>>();

}  // namespace
}  // namespace ladder
