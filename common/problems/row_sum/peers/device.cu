// CUB, and the limit.
#include "families/line_sum/peers/cub.cuh"
#include "families/reduction/peers/writing_limit.cuh"
#include "row_sum/input.hpp"

namespace ladder {
namespace {

struct WithCub {
  template <bool OneLength>
  static void run(const LineSumJob& job) {
    sum_lines_with_cub<OneLength>(job, job.input, job.rows, job.columns);
  }
};

const bool kAdded = add_cub_line_sums<RowSumInput, WithCub>() && add_writing_limit<RowSumInput>();

}  // namespace
}  // namespace ladder
