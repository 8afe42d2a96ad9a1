// A warp walks along a band of rows, and only ever looks up.
#pragma once

#include "scan/job.hpp"

#define launch launch_of_the_reference
#include "../../../stages/29_one_pass_table/kernel.cuh"
#undef launch

constexpr unsigned kBandRows = 16;

template <typename T>
__global__ void scan_bands(const T* input, std::size_t rows, std::size_t columns, T* output,
                           Word* words) {
  const auto band =
      static_cast<unsigned>(__shfl_sync(~0U, threadIdx.x == 0 ? atomicAdd(words, Word{1}) : 0, 0));
  const std::size_t top = std::size_t{band} * kBandRows;
  T from_left[kBandRows] = {};
  for (std::size_t column = threadIdx.x; column - threadIdx.x < columns; column += 32) {
    T table[kBandRows + 1] = {};
    for (unsigned row = 0; row < kBandRows; ++row) {
      T sum = top + row < rows && column < columns ? input[(top + row) * columns + column] : T{};
      for (unsigned step = 1; step < 32; step *= 2) {
        const T before = __shfl_up_sync(~0U, sum, step);
        if (threadIdx.x >= step) sum += before;
      }
      table[row + 1] = table[row] + (from_left[row] + sum);
      from_left[row] += __shfl_sync(~0U, sum, 31);
    }
    if (column >= columns) return;
    const T above =
        find_carry(words + 4 + band * columns + column, band, columns, table[kBandRows]);
    for (unsigned row = 0; row < kBandRows && top + row < rows; ++row)
      output[(top + row) * columns + column] = above + table[row + 1];
  }
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned bands = ladder::blocks_for(job.rows, kBandRows);
  auto* words = job.scratch.template take<Word>(4 + bands * job.columns);
  cudaMemsetAsync(words, 0, (4 + bands * job.columns) * sizeof(Word), job.stream);
  scan_bands<<<bands, 32, 0, job.stream>>>(job.input, job.rows, job.columns, job.output, words);
}
