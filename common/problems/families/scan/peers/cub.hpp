// The scans of a matrix that CUB can be made to do, compiled once for all the problems.
#pragma once

#include "families/scan/scan_trial.hpp"
#include "scan/job.hpp"

namespace ladder {

/// By key, the blocks share the elements evenly. The segmented scan gives each line a block. Which
/// is faster depends on the shape, so both are timed.
enum class CubScan { kByKey, kSegmented };

bool cub_has_segmented_scan();

/// CUB indexes with the type of the count, and 32 bits are the faster. Throws DoesNotFit past them.
unsigned count_for_cub(const ScanJob<float>& job);

void scan_rows_with_cub(const ScanJob<float>& job, CubScan way);
/// Reads `input` in place of the job's own.
void scan_columns_with_cub(const ScanJob<float>& job, const float* input, CubScan way);

template <auto Scan, CubScan Way>
void scan_one_way(const ScanJob<float>& job) {
  Scan(job, Way);
}

/// Registers `Scan(job, way)` for each way that this CUB has.
template <auto Scan>
bool add_cub_scans(const ScanProblem& problem) {
  using ByKey = ScanJobTrial<&scan_one_way<Scan, CubScan::kByKey>>;
  using Segmented = ScanJobTrial<&scan_one_way<Scan, CubScan::kSegmented>>;
  if (cub_has_segmented_scan()) add_scan_variant<Segmented>(problem, "cub_segmented");
  return add_scan_variant<ByKey>(problem, "cub");
}

}  // namespace ladder
