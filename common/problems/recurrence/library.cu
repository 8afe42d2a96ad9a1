#include <warpladder/recurrence.cuh>

#include "recurrence/add_stage.hpp"

namespace {

template <typename T>
void launch(const ladder::RecurrenceJob<T>& job) {
  auto& workspace =
      job.scratch.workspace(warpladder::recurrence_scratch_bytes<T>(job.rows, job.columns));
  ladder::check(warpladder::recurrence(job.a, job.b, {job.rows, job.columns}, job.h, {job.starts},
                                       workspace, job.stream));
}

}  // namespace

LADDER_ADD_STAGE(ladder::kLibrary, ladder::kNoCap, "")
