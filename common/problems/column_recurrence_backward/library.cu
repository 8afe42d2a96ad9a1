#include <warpladder/recurrence_along.cuh>

#include "column_recurrence_backward/problem.hpp"

namespace {

template <typename T>
void launch(const ladder::ColumnRecurrenceBackwardJob<T>& job) {
  ladder::check(warpladder::recurrence_backward(job.h_gradient, job.a, job.h, job.axis,
                                                {job.a_gradient, job.b_gradient}, {job.starts},
                                                job.scratch.workspace(), job.stream));
}

const bool kAdded = LADDER_ADD_ROW_VARIANT(ColumnRecurrenceBackward, float, ladder::kLibrary);

}  // namespace
