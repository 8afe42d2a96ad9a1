// The inputs and the reference of both norms' backward passes. Their arrays are the matrix, its
// output's gradient and the weight; and for the layer norm, each row's mean and inverse deviation.
#pragma once

#include "families/row_map/backward.hpp"
#include "families/row_map/norm.hpp"
#include "layer_norm_backward/job.hpp"

namespace ladder {

/// The matrix and the weight are those of `norm_arrays`, with its `offset` and `plain`.
std::vector<ArrayRule> norm_backward_arrays(const Workload& workload, Matrix matrix, bool centres);
/// The gradients of the input and the weight, and of the bias if there is a third result.
void norm_backward_reference(const HostValues& arrays, ResultShape shape, bool centres,
                             const Outputs<Approximate>& results);

struct NormBackward {
  template <typename T>
  static NormBackwardJob<T> job(const RowMapInput<T>& input, const Outputs<T>& outputs,
                                Scratch& scratch, cudaStream_t stream) {
    return {input.array(0),
            input.array(1),
            input.matrix.rows,
            input.matrix.columns,
            input.array(2),
            input.template array<float>(3),
            input.template array<float>(4),
            Norm::kEpsilon,
            outputs[0],
            outputs[1],
            outputs[2],
            scratch,
            stream};
  }
};

}  // namespace ladder
