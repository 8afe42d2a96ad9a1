// CUB, and the limit. CUB has no call for columns, so an iterator walks the matrix down them.
#include <thrust/iterator/permutation_iterator.h>

#include "column_sum/input.hpp"
#include "families/line_sum/peers/cub.cuh"
#include "families/reduction/peers/writing_limit.cuh"

namespace ladder {
namespace {

struct WithCub {
  template <bool OneLength>
  static void run(const LineSumJob& job) {
    const auto order = over_indices(
        DownColumns{static_cast<unsigned>(job.rows), static_cast<unsigned>(job.columns)});
    sum_lines_with_cub<OneLength>(job, thrust::make_permutation_iterator(job.input, order),
                                  job.columns, job.rows);
  }
};

const bool kAdded =
    add_cub_line_sums<ColumnSumInput, WithCub>() && add_writing_limit<ColumnSumInput>();

}  // namespace
}  // namespace ladder
