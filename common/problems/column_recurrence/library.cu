#include <warpladder/recurrence_along.cuh>

#include "column_recurrence/problem.hpp"

namespace {

template <typename T>
void launch(const ladder::ColumnRecurrenceJob<T>& job) {
  ladder::check(warpladder::recurrence_along(job.a, job.b, job.axis, job.h, {job.starts},
                                             job.scratch.workspace(), job.stream));
}

const bool kAdded = LADDER_ADD_ROW_VARIANT(ColumnRecurrence, float, ladder::kLibrary);

}  // namespace
