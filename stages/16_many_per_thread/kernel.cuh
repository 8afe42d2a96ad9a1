#pragma once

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
    scan_tiles(const T* input, std::size_t count, T* output, T* totals) {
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
  if (threadIdx.x == kBlockSize - 1) totals[tile] = start + warp_total;
#pragma unroll
  for (unsigned load = 0; load < kPerThread / Width; ++load) {
    const std::size_t index = first + load * 32;
    for (T& item : vectors[load].items) item += start;
    if (index < count / Width) reinterpret_cast<Loaded*>(output)[index] = vectors[load];
  }
}

// A tile's carry is the running total up to the tile before it. The first tile has none.
template <typename T, unsigned Width>
__global__ void add_carries(const T* running_totals, std::size_t count, T* output) {
  const std::size_t index = kTile + (std::size_t{blockIdx.x} * kBlockSize + threadIdx.x) * Width;
  if (index >= count) return;
  auto vector = *reinterpret_cast<Vector<T, Width>*>(output + index);
  const T carry = running_totals[index / kTile - 1];
  for (T& item : vector.items) item += carry;
  *reinterpret_cast<Vector<T, Width>*>(output + index) = vector;
}

// The tiles' totals are a shorter array, which is scanned in the same way.
template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned width = job.rows_are_whole_vectors() ? 4 : 1;
  const auto scan = width == 4 ? scan_tiles<T, 4> : scan_tiles<T, 1>;
  const auto add = width == 4 ? add_carries<T, 4> : add_carries<T, 1>;
  const unsigned tiles = ladder::blocks_for(job.columns, kTile);
  T* totals = job.scratch.template take<T>(tiles);
  scan<<<tiles, kBlockSize, 0, job.stream>>>(job.input, job.columns, job.output, totals);
  if (tiles == 1) return;
  launch(job.in_place(totals, tiles));
  const unsigned blocks = ladder::blocks_for(job.columns - kTile, kBlockSize * width);
  add<<<blocks, kBlockSize, 0, job.stream>>>(totals, job.columns, job.output);
}

}  // namespace
