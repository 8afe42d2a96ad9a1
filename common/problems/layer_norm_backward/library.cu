#include <warpladder/norms.cuh>

#include "layer_norm_backward/add_stage.hpp"

namespace {

template <typename T>
void launch(const ladder::NormBackwardJob<T>& job) {
  auto& workspace =
      job.scratch.workspace(warpladder::norm_backward_scratch_bytes<T>(job.rows, job.columns));
  ladder::check(
      warpladder::layer_norm_backward(job.output_gradient, job.input, {job.rows, job.columns},
                                      {job.input_gradient, job.weight_gradient, job.bias_gradient},
                                      {job.weight, nullptr, job.epsilon}, workspace, job.stream));
}

}  // namespace

LADDER_ADD_STAGE(ladder::kLibrary, ladder::kNoCap, "")
