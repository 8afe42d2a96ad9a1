// CUB, and the limit.
#include "families/line_sum/peers/cub.cuh"
#include "families/reduction/peers/writing_limit.cuh"
#include "row_sum/input.hpp"

namespace ladder {
namespace {

void with_cub(const LineSumJob& job) { sum_lines_with_cub(job, job.input, job.rows, job.columns); }

const bool kAdded =
    add_cub_peer<DeviceTrial<RowSumInput, &with_cub>>() && add_writing_limit<RowSumInput>();

}  // namespace
}  // namespace ladder
