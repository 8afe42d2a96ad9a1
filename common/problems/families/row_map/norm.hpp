// The inputs and the reference of both norms. Their arrays are the matrix, the weight and the bias.
#pragma once

#include "families/row_map/normalising.hpp"
#include "layer_norm/job.hpp"

namespace ladder {

/// Values lie within 4 of a mean that differs from row to row. `offset`: within 1 of 10,000.
/// `plain`: there is no weight and no bias.
std::vector<ArrayRule> norm_arrays(const Workload& workload, Matrix matrix);
void norm_reference(const HostValues& arrays, std::size_t row, std::size_t columns, bool centres,
                    Approximate* result);

struct Norm {
  static constexpr float kEpsilon = 1e-5F;

  template <typename T>
  static NormJob<T> job(const RowMapInput<T>& input, T* output, Scratch& scratch,
                        cudaStream_t stream) {
    return {input.array(0), input.matrix.rows, input.matrix.columns,
            input.array(1), input.array(2),    kEpsilon,
            output,         scratch,           stream};
  }
};

}  // namespace ladder
