#pragma once

#include "scan/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

template <typename T>
__global__ void scan_tiles(const T* input, std::size_t count, T* output, T* totals) {
  // Your turn: scan this block's tile in shared memory. Store its sums, and its total.
}

template <typename T>
__global__ void add_carries(const T* running_totals, std::size_t count, T* output) {
  // Your turn: block b adds running_totals[b] to every element of tile b + 1.
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  // The array is one row, of job.columns elements.
  const unsigned tiles = ladder::blocks_for(job.columns, kBlockSize);
  T* totals = job.scratch.template take<T>(tiles);
  scan_tiles<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.columns, job.output, totals);
  if (tiles == 1) return;
  launch(job.in_place(totals, tiles));
  add_carries<<<tiles - 1, kBlockSize, 0, job.stream>>>(totals, job.columns, job.output);
}

}  // namespace
