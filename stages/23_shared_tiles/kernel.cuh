#pragma once

#include "scan/job.hpp"

namespace {

// A block is one warp, and owns as many rows as it has lanes.
constexpr unsigned kTile = 32;

// Lanes sit side by side to move a tile in and out, and each takes its own row to scan it.
template <typename T>
__global__ void scan_rows(const T* input, std::size_t rows, std::size_t columns, T* output) {
  __shared__ T tile[kTile][kTile + 1];  // the spare column spreads a column over all banks
  const unsigned lane = threadIdx.x;
  const std::size_t top = std::size_t{blockIdx.x} * kTile;
  const unsigned height = rows - top < kTile ? static_cast<unsigned>(rows - top) : kTile;

  T sum{};
  for (std::size_t left = 0; left < columns; left += kTile) {
    const std::size_t corner = top * columns + left + lane;
    const unsigned rows_to_move = left + lane < columns ? height : 0;

    T loaded[kTile];
    const T* source = input + corner;
#pragma unroll
    for (unsigned row = 0; row < kTile; ++row, source += columns) {
      loaded[row] = row < rows_to_move ? *source : T{};
    }
    __syncwarp();  // keeps the compiler from putting loads off: all 32 are in flight at once
#pragma unroll
    for (unsigned row = 0; row < kTile; ++row) tile[row][lane] = loaded[row];
    __syncwarp();
#pragma unroll
    for (unsigned column = 0; column < kTile; ++column) {
      sum += tile[lane][column];
      tile[lane][column] = sum;
    }
    __syncwarp();
    T* target = output + corner;
#pragma unroll
    for (unsigned row = 0; row < kTile; ++row, target += columns) {
      if (row < rows_to_move) *target = tile[row][lane];
    }
  }
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned blocks = ladder::blocks_for(job.rows, kTile);
  scan_rows<<<blocks, kTile, 0, job.stream>>>(job.input, job.rows, job.columns, job.output);
}

}  // namespace
