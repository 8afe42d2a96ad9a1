// CUB has a flat scan, and a scan by key, where the key is the row. For columns, the scan by key
// goes through iterators that walk the matrix column by column.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <limits>

#include "cub_call.hpp"
#include "scan/scan_trial.hpp"

#if __has_include(<cub/device/device_segmented_scan.cuh>)
#include <cub/device/device_segmented_scan.cuh>
#define LADDER_HAS_SEGMENTED_SCAN
#endif

namespace ladder {
namespace {

using Job = ScanJob<float>;

/// CUB indexes with the type of the count, and 32 bits are the faster.
unsigned count_of(const Job& job) {
  if (job.rows * job.columns > std::numeric_limits<int>::max())
    throw DoesNotFit("over 2^31 elements");
  return static_cast<unsigned>(job.rows * job.columns);
}

template <typename Function>
auto over_indices(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0), function);
}

struct LineOf {
  unsigned length;
  __host__ __device__ unsigned operator()(unsigned index) const { return index / length; }
};

struct DownColumns {
  unsigned rows;
  unsigned columns;
  __host__ __device__ unsigned operator()(unsigned index) const {
    return index % rows * columns + index / rows;
  }
};

template <typename From, typename To>
void scan_lines(const Job& job, From from, To to, std::size_t length) {
  const auto keys = over_indices(LineOf{static_cast<unsigned>(length)});
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, from, to, count_of(job),
                                              cuda::std::equal_to<>{}, job.stream);
  });
}

void scan_columns_of(const Job& job, const float* input) {
  const auto order = over_indices(
      DownColumns{static_cast<unsigned>(job.rows), static_cast<unsigned>(job.columns)});
  scan_lines(job, thrust::make_permutation_iterator(input, order),
             thrust::make_permutation_iterator(job.output, order), job.rows);
}

void flat(const Job& job) {
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, job.input, job.output, count_of(job),
                                         job.stream);
  });
}

void rows(const Job& job) { scan_lines(job, job.input, job.output, job.columns); }
void columns(const Job& job) { scan_columns_of(job, job.input); }

void both(const Job& job) {
  rows(job);
  scan_columns_of(job, job.output);
}

const bool kAdded = add_scan_variant<ScanJobTrial<&flat>>(kScan, "cub") &&
                    add_scan_variant<ScanJobTrial<&rows>>(kRowScan, "cub") &&
                    add_scan_variant<ScanJobTrial<&columns>>(kColumnScan, "cub") &&
                    add_scan_variant<ScanJobTrial<&both>>(kSummedArea, "cub");

#ifdef LADDER_HAS_SEGMENTED_SCAN
struct RowStart {
  unsigned columns;
  __host__ __device__ unsigned operator()(unsigned row) const { return row * columns; }
};

void segments(const Job& job) {
  const auto starts =
      over_indices(RowStart{count_of(job) == 0 ? 0 : static_cast<unsigned>(job.columns)});
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
        scratch, bytes, job.input, job.output, starts, starts + 1,
        static_cast<std::int64_t>(job.rows), job.stream);
  });
}

const bool kAddedSegmented = add_scan_variant<ScanJobTrial<&segments>>(kRowScan, "cub_segmented");
#endif

}  // namespace
}  // namespace ladder
