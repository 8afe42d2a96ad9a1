#include <warpladder/softmax.cuh>

#include "softmax_backward/problem.hpp"

namespace {

template <typename T>
void launch(const ladder::SoftmaxBackwardJob<T>& job) {
  auto& workspace =
      job.scratch.workspace(warpladder::softmax_backward_scratch_bytes<T>(job.rows, job.columns));
  ladder::check(warpladder::softmax_backward(job.output_gradient, job.shares,
                                             {job.rows, job.columns}, job.input_gradient, workspace,
                                             job.stream));
}

}  // namespace

LADDER_ADD_BACKWARD_STAGE(SoftmaxBackward, ladder::kLibrary, ladder::kNoCap, "")
