#pragma once

#include <warpladder/block_reduce.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/warp_scan.cuh>

#include "scan/job.hpp"

namespace {

using warpladder::Plus;

constexpr unsigned kBlockSize = 256;
constexpr unsigned kPerThread = 32;
constexpr unsigned kTile = kBlockSize * kPerThread;

template <typename T, unsigned Width>
struct alignas(Width * sizeof(T)) Vector {
  T items[Width];
};

// A lane scans each of its vectors alone, so the warp has to scan only their totals.
template <typename T, unsigned Width>
__global__ void __launch_bounds__(kBlockSize, 4)
    scan_tiles(const T* input, std::size_t count, T* output, const T* running_totals) {
  using Loaded = Vector<T, Width>;
  __shared__ T warp_totals[kBlockSize / 32];
  const unsigned tile = blockIdx.x;
  const unsigned warp = threadIdx.x / 32;
  const unsigned lane = threadIdx.x % 32;
  const std::size_t first = (std::size_t{tile} * kTile + warp * 32 * kPerThread) / Width + lane;

  Loaded vectors[kPerThread / Width] = {};
#pragma unroll
  for (unsigned load = 0; load < kPerThread / Width; ++load) {
    const std::size_t index = first + load * 32;
    if (index < count / Width) vectors[load] = reinterpret_cast<const Loaded*>(input)[index];
  }
  T warp_total{};
#pragma unroll
  for (auto& vector : vectors) {
    for (unsigned item = 1; item < Width; ++item) vector.items[item] += vector.items[item - 1];
    const T before = warpladder::warp_exclusive_scan(vector.items[Width - 1], warp_total, Plus{});
    for (T& item : vector.items) item += before;
    warp_total = __shfl_sync(0xffffffffU, vector.items[Width - 1], 31);
  }
  if (lane == 0) warp_totals[warp] = warp_total;
  __syncthreads();

  T start{};
  for (unsigned earlier = 0; earlier < warp; ++earlier) start += warp_totals[earlier];
  if (tile > 0) start += running_totals[tile - 1];
#pragma unroll
  for (unsigned load = 0; load < kPerThread / Width; ++load) {
    const std::size_t index = first + load * 32;
    for (T& item : vectors[load].items) item += start;
    if (index < count / Width) reinterpret_cast<Loaded*>(output)[index] = vectors[load];
  }
}

// A total needs no running sums, so this pass only reads.
template <typename T, unsigned Width>
__global__ void sum_tiles(const T* input, std::size_t count, T* totals) {
  const std::size_t first = std::size_t{blockIdx.x} * kTile + threadIdx.x * Width;
  T sum{};
#pragma unroll
  for (unsigned load = 0; load < kPerThread / Width; ++load) {
    const std::size_t index = first + load * kBlockSize * Width;
    Vector<T, Width> vector{};
    if (index < count) vector = *reinterpret_cast<const Vector<T, Width>*>(input + index);
    for (const T item : vector.items) sum += item;
  }
  sum = warpladder::block_reduce<kBlockSize>(sum, Plus{});
  if (threadIdx.x == 0) totals[blockIdx.x] = sum;
}

// The carries come first, so that each element is written once, when it is finished.
template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned width = job.rows_are_whole_vectors() ? 4 : 1;
  const auto scan = width == 4 ? scan_tiles<T, 4> : scan_tiles<T, 1>;
  const auto sum = width == 4 ? sum_tiles<T, 4> : sum_tiles<T, 1>;
  const unsigned tiles = ladder::blocks_for(job.columns, kTile);
  T* totals = job.scratch.template take<T>(tiles);
  if (tiles > 1) {
    sum<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.columns, totals);
    launch(job.in_place(totals, tiles));
  }
  scan<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.columns, job.output, totals);
}

}  // namespace
