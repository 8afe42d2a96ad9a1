#pragma once

#include "recurrence/job.hpp"

namespace {

constexpr unsigned kBlockSize = 32;

// Each step needs the one before, so the only threads that this finds are the rows.
template <typename T>
__global__ void run_rows(const T* a, const T* b, std::size_t rows, std::size_t columns,
                         const T* starts, T* h) {
  const std::size_t row = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x;
  if (row >= rows) return;
  a += row * columns;
  b += row * columns;
  h += row * columns;

  T state = starts != nullptr ? starts[row] : T{};
  for (std::size_t column = 0; column < columns; ++column) {
    state = a[column] * state + b[column];
    h[column] = state;
  }
}

template <typename T>
void launch(const ladder::RecurrenceJob<T>& job) {
  const unsigned blocks = ladder::blocks_for(job.rows, kBlockSize);
  run_rows<<<blocks, kBlockSize, 0, job.stream>>>(job.a, job.b, job.rows, job.columns, job.starts,
                                                  job.h);
}

}  // namespace
