// CUB, and the limit.
#include "families/scan/peers/copy_limit.hpp"
#include "families/scan/peers/cub_lines.cuh"
#include "running_max/problem.hpp"

namespace ladder {
namespace {

/// One instruction. Unlike the library's Maximum, it drops a NaN.
struct Larger {
  __device__ float operator()(float left, float right) const { return fmaxf(left, right); }
};

void with_cub(const ScanJob<float>& job, CubScan way) {
  scan_lines(job, job.input, job.output, Larger{}, job.columns, way);
}

const bool kAdded = add_cub_scans<&with_cub>(kRunningMax) && add_copy_limit(kRunningMax);

}  // namespace
}  // namespace ladder
