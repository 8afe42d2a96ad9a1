// CUB, and the limit.
#include "column_scan/problem.hpp"
#include "families/scan/peers/copy_limit.hpp"
#include "families/scan/peers/cub.hpp"

namespace ladder {
namespace {

void with_cub(const ScanJob<float>& job, CubScan way) {
  scan_columns_with_cub(job, job.input, way);
}

const bool kAdded = add_cub_scans<&with_cub>(kColumnScan) && add_copy_limit(kColumnScan);

}  // namespace
}  // namespace ladder
