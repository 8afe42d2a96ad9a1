#include <warpladder/softmax.cuh>

#include "softmax/add_stage.hpp"

namespace {

template <typename T>
void launch(const ladder::SoftmaxJob<T>& job) {
  auto& workspace = job.scratch.workspace();
  ladder::check(
      warpladder::softmax(job.input, {job.rows, job.columns}, job.output, workspace, job.stream));
}

}  // namespace

LADDER_ADD_STAGE(ladder::kLibrary, ladder::kNoCap, "")
