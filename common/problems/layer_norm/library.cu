#include <warpladder/norms.cuh>

#include "layer_norm/add_stage.hpp"

namespace {

template <typename T>
void launch(const ladder::NormJob<T>& job) {
  auto& workspace = job.scratch.workspace();
  ladder::check(warpladder::layer_norm(job.input, {job.rows, job.columns}, job.output,
                                       {job.weight, job.bias, job.epsilon}, workspace, job.stream));
}

}  // namespace

LADDER_ADD_STAGE(ladder::kLibrary, ladder::kNoCap, "")
