#include <warpladder/norms.cuh>

#include "rms_norm/problem.hpp"

namespace {

template <typename T>
void launch(const ladder::NormJob<T>& job) {
  auto& workspace = job.scratch.workspace();
  ladder::check(warpladder::rms_norm(job.input, {job.rows, job.columns}, job.output,
                                     {job.weight, job.bias, job.epsilon}, workspace, job.stream));
}

}  // namespace

LADDER_ADD_NORMALISING_STAGE(RmsNorm, ladder::kLibrary, ladder::kNoCap, "")
