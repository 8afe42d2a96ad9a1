// For columns, CUB goes through iterators that walk the matrix column by column.
#include <thrust/iterator/permutation_iterator.h>

#include <limits>

#include "families/scan/peers/cub_lines.cuh"

namespace ladder {
namespace {

using Job = ScanJob<float>;

// CUB has tunings for the operator that its own sums use, and knows it by its type.
#if CUB_VERSION >= 200800
using Add = cuda::std::plus<>;
#else
using Add = cub::Sum;
#endif

/// Apart from DownColumns, which a single matrix gets: that has one division fewer.
struct DownColumnsOfBatch {
  DownColumns in_matrix;
  unsigned size;
  __host__ __device__ unsigned operator()(unsigned index) const {
    return index / size * size + in_matrix(index % size);
  }
};

template <typename Order>
void scan_columns(const Job& job, const float* input, Order order, CubScan way) {
  scan_lines(job, thrust::make_permutation_iterator(input, over_indices(order)),
             thrust::make_permutation_iterator(job.output, over_indices(order)), Add{}, job.rows,
             way);
}

}  // namespace

bool cub_has_segmented_scan() {
#ifdef LADDER_CUB_SCANS_SEGMENTS
  return true;
#else
  return false;
#endif
}

unsigned count_for_cub(const Job& job) {
  const std::size_t count = job.batch * job.rows * job.columns;
  if (count > std::numeric_limits<int>::max()) throw DoesNotFit("over 2^31 elements");
  return static_cast<unsigned>(count);
}

void scan_rows_with_cub(const Job& job, CubScan way) {
  scan_lines(job, job.input, job.output, Add{}, job.columns, way);
}

void scan_columns_with_cub(const Job& job, const float* input, CubScan way) {
  const DownColumns order{static_cast<unsigned>(job.rows), static_cast<unsigned>(job.columns)};
  if (job.batch == 1) return scan_columns(job, input, order, way);
  scan_columns(job, input, DownColumnsOfBatch{order, order.rows * order.columns}, way);
}

}  // namespace ladder
