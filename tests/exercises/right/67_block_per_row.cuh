// A block to a row, one element to a thread.
#pragma once

#include <warpladder/block_scan.cuh>

#include "recurrence/job.hpp"

namespace {

constexpr unsigned kThreads = 64;

template <typename T>
__global__ void each_row(const T* a, const T* b, std::size_t rows, std::size_t columns,
                         const T* starts, T* h) {
  __shared__ T carry;
  for (std::size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    T state = starts ? starts[row] : 0;
    for (std::size_t left = 0; left < columns; left += kThreads) {
      const bool inside = left + threadIdx.x < columns;
      const std::size_t at = row * columns + left + threadIdx.x;
      const float2 map = warpladder::block_scan<kThreads>(
          inside ? float2{a[at], b[at]} : float2{1, 0},
          [](float2 one, float2 next) { return float2{one.x * next.x, one.y * next.x + next.y}; });
      if (inside) h[at] = map.x * state + map.y;
      if (threadIdx.x == kThreads - 1) carry = map.x * state + map.y;
      __syncthreads();
      state = carry;
    }
  }
}

template <typename T>
void launch(const ladder::RecurrenceJob<T>& job) {
  each_row<<<128, kThreads, 0, job.stream>>>(job.a, job.b, job.rows, job.columns, job.starts,
                                             job.h);
}

}  // namespace
