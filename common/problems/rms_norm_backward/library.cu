#include <warpladder/norms.cuh>

#include "rms_norm_backward/problem.hpp"

namespace {

template <typename T>
void launch(const ladder::NormBackwardJob<T>& job) {
  auto& workspace =
      job.scratch.workspace(warpladder::norm_backward_scratch_bytes<T>(job.rows, job.columns));
  ladder::check(
      warpladder::rms_norm_backward(job.output_gradient, job.input, {job.rows, job.columns},
                                    {job.input_gradient, job.weight_gradient},
                                    {job.weight, nullptr, job.epsilon}, workspace, job.stream));
}

}  // namespace

LADDER_ADD_BACKWARD_STAGE(RmsNormBackward, ladder::kLibrary, ladder::kNoCap, "")
