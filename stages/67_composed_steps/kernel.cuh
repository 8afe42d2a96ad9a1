#pragma once

#include <warpladder/warp_scan.cuh>

#include "recurrence/job.hpp"

namespace {

constexpr unsigned kBlockSize = 128;
constexpr unsigned kLoadsInFlight = 8;

// One step or many: together they turn h into a * h + b.
template <typename T>
struct Map {
  T a;
  T b;
};

// First the earlier map, then the later. That is associative, but the two must not be swapped.
struct Compose {
  template <typename T>
  __device__ Map<T> operator()(Map<T> earlier, Map<T> later) const {
    return {later.a * earlier.a, later.a * earlier.b + later.b};
  }
};

// A warp takes a row. It composes 32 steps by a scan, before it knows the h that they start from.
template <typename T>
__global__ void run_rows(const T* a, const T* b, std::size_t rows, std::size_t columns,
                         const T* starts, T* h) {
  const std::size_t row = (std::size_t{blockIdx.x} * kBlockSize + threadIdx.x) / 32;
  if (row >= rows) return;
  a += row * columns;
  b += row * columns;
  h += row * columns;

  T state = starts != nullptr ? starts[row] : T{};
  for (std::size_t left = 0; left < columns; left += 32 * kLoadsInFlight) {
    const std::size_t first = left + threadIdx.x % 32;
    Map<T> steps[kLoadsInFlight];
#pragma unroll
    for (unsigned load = 0; load < kLoadsInFlight; ++load) {
      const std::size_t column = first + 32 * load;
      steps[load] = column < columns ? Map<T>{a[column], b[column]} : Map<T>{1, 0};
    }
#pragma unroll
    for (unsigned load = 0; load < kLoadsInFlight; ++load) {
      const Map<T> so_far = warpladder::warp_scan(steps[load], Compose{});
      const T own = so_far.a * state + so_far.b;
      if (first + 32 * load < columns) h[first + 32 * load] = own;
      state = __shfl_sync(0xffffffffU, own, 31);
    }
  }
}

template <typename T>
void launch(const ladder::RecurrenceJob<T>& job) {
  const unsigned blocks = ladder::blocks_for(job.rows, kBlockSize / 32);
  run_rows<<<blocks, kBlockSize, 0, job.stream>>>(job.a, job.b, job.rows, job.columns, job.starts,
                                                  job.h);
}

}  // namespace
