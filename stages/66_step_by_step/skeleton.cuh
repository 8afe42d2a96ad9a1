#pragma once

#include "recurrence/job.hpp"

namespace {

constexpr unsigned kBlockSize = 32;

template <typename T>
__global__ void run_rows(const T* a, const T* b, std::size_t rows, std::size_t columns,
                         const T* starts, T* h) {
  // Your turn: take the steps of this thread's row. The job is described in
  // common/problems/recurrence/job.hpp.
}

template <typename T>
void launch(const ladder::RecurrenceJob<T>& job) {
  const unsigned blocks = ladder::blocks_for(job.rows, kBlockSize);
  run_rows<<<blocks, kBlockSize, 0, job.stream>>>(job.a, job.b, job.rows, job.columns, job.starts,
                                                  job.h);
}

}  // namespace
