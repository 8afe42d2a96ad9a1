#include <warpladder/select.cuh>

#include "select/add_stage.hpp"

namespace {

template <typename T>
struct AtLeast {
  T level;
  __device__ bool operator()(T value) const { return value >= level; }
};

template <typename T>
void launch(const ladder::SelectJob<T>& job) {
  auto& workspace = job.scratch.workspace(warpladder::select_scratch_bytes<T>(job.count));
  ladder::check(warpladder::select(job.input, job.count, job.output, job.kept,
                                   AtLeast<T>{job.level}, workspace, job.stream));
}

}  // namespace

LADDER_ADD_STAGE(ladder::kLibrary, ladder::kNoCap, "")
