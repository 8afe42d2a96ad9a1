// A block takes a band of whole rows, and keeps its sums in shared memory.
#pragma once

#include "scan/job.hpp"

#define launch launch_of_the_reference
#include "../../../stages/27_column_look_back/kernel.cuh"
#undef launch

constexpr unsigned kTileRows = 32;
constexpr unsigned kTileColumns = 64;

template <typename T>
__global__ void scan_bands(const T* input, std::size_t rows, std::size_t columns, T* output,
                           Word* words) {
  __shared__ T band[kTileRows][kTileColumns];
  __shared__ unsigned number;
  if (threadIdx.x == 0) number = static_cast<unsigned>(atomicAdd(words, Word{1}));
  __syncthreads();
  const std::size_t top = std::size_t{number} * kTileRows;
  const std::size_t height = min(rows - min(rows, top), std::size_t{kTileRows});
  for (std::size_t column = threadIdx.x; column < columns; column += kTileColumns) {
    T sum{};
    for (unsigned row = 0; row < height; ++row)
      band[row][threadIdx.x] = sum += input[(top + row) * columns + column];
    const T above = find_carry(words + 4 + number * columns + column, number, columns, sum);
    for (unsigned row = 0; row < height; ++row)
      output[(top + row) * columns + column] = above + band[row][threadIdx.x];
  }
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned bands = ladder::blocks_for(job.rows, kTileRows);
  auto* words = job.scratch.template take<Word>(4 + bands * job.columns);
  cudaMemsetAsync(words, 0, (4 + bands * job.columns) * sizeof(Word), job.stream);
  scan_bands<<<bands, kTileColumns, 0, job.stream>>>(job.input, job.rows, job.columns, job.output,
                                                     words);
}
