// A tile waits for the tiles above and to its left, and reads its edges from their output.
#pragma once

#include "scan/job.hpp"

constexpr unsigned kSide = 64;

template <typename T>
__global__ void scan_tiles(const T* input, std::size_t rows, std::size_t columns, T* output,
                           unsigned across, unsigned* words) {
  __shared__ unsigned tile;
  __shared__ T cells[kSide][kSide + 1];
  __shared__ T left_edge[kSide];
  const unsigned own = threadIdx.x;
  if (own == 0) tile = atomicAdd(words, 1U);
  __syncthreads();
  const std::size_t top = std::size_t{tile / across} * kSide;
  const std::size_t left = std::size_t{tile % across} * kSide;
  const auto at = [&](const T* matrix, std::size_t row, std::size_t column) {
    return row < rows && column < columns ? matrix[row * columns + column] : T{};
  };
  T sum{};
  for (unsigned row = 0; row < kSide; ++row)
    cells[row][own] = sum += at(input, top + row, left + own);
  __syncthreads();
  for (unsigned column = 1; column < kSide; ++column) cells[own][column] += cells[own][column - 1];

  volatile unsigned* done = words + 1;
  while (own == 0 && ((top > 0 && done[tile - across] == 0) || (left > 0 && done[tile - 1] == 0)))
    continue;
  __threadfence();
  __syncthreads();
  left_edge[own] = at(output, top + own, left - 1) - at(output, top - 1, left - 1);
  const T above = at(output, top - 1, left + own);
  __syncthreads();
  for (unsigned row = 0; row < kSide && top + row < rows && left + own < columns; ++row) {
    output[(top + row) * columns + left + own] = above + left_edge[row] + cells[row][own];
  }
  __threadfence();
  __syncthreads();
  if (own == 0) done[tile] = 1;
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned across = ladder::blocks_for(job.columns, kSide);
  const unsigned tiles = across * ladder::blocks_for(job.rows, kSide);
  auto* words = job.scratch.template take<unsigned>(1 + tiles);
  cudaMemsetAsync(words, 0, (1 + tiles) * sizeof(unsigned), job.stream);
  scan_tiles<<<tiles, kSide, 0, job.stream>>>(job.input, job.rows, job.columns, job.output, across,
                                              words);
}
