// CUB, and the limit.
#include "families/scan/peers/copy_limit.hpp"
#include "families/scan/peers/cub.hpp"
#include "summed_area/problem.hpp"

namespace ladder {
namespace {

void with_cub(const ScanJob<float>& job, CubScan way) {
  scan_rows_with_cub(job, way);
  scan_columns_with_cub(job, job.output, way);
}

const bool kAdded = add_cub_scans<&with_cub>(kSummedArea) && add_copy_limit(kSummedArea);

}  // namespace
}  // namespace ladder
