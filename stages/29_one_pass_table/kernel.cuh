#pragma once

#include <cstring>
#include <warpladder/operators.cuh>
#include <warpladder/warp_scan.cuh>

#include "scan/job.hpp"

namespace {

constexpr unsigned kWarps = 8;
constexpr unsigned kRowsPerWarp = 20;
constexpr unsigned kRows = kWarps * kRowsPerWarp;

template <typename T, unsigned Width>
struct alignas(Width * sizeof(T)) Vector {
  T items[Width];
};

// A value and its state share a word, so they arrive together.
using Word = unsigned long long;
enum State : Word { kNothing, kOwnTotal = 1ULL << 32, kRunningTotal = 2ULL << 32 };

template <typename T>
__device__ void publish(volatile Word* word, State state, T value) {
  static_assert(sizeof(T) == sizeof(unsigned));
  Word bits = state;
  memcpy(&bits, &value, sizeof(T));
  *word = bits;
}

// One thread looks at the `before` earlier tiles of its chain, whose words lie `step` apart.
template <typename T>
__device__ T find_carry(volatile Word* word, unsigned before, std::size_t step, T own) {
  publish(word, kOwnTotal, own);
  T carry{}, value;
  Word seen = kNothing;
  for (unsigned back = 1; back <= before && seen < kRunningTotal; ++back) {
    for (seen = kNothing; seen == kNothing;) seen = *(word - back * step);
    memcpy(&value, &seen, sizeof(T));
    carry += value;
  }
  publish(word, kRunningTotal, carry + own);
  return carry;
}

// A warp makes the table of its rows. Then a thread a row looks left, and a thread a column up.
template <typename T, unsigned Width>
__global__ void __launch_bounds__(32 * kWarps, 2)
    scan_tiles(const T* input, std::size_t rows, std::size_t columns, T* output, unsigned across,
               Word* words) {
  constexpr unsigned kColumns = 32 * Width, kWords = kColumns + kRows;
  using Row = Vector<T, Width>;
  __shared__ unsigned tile;
  __shared__ T last_rows[kWarps][kColumns], above[kColumns], ends[kRows], left[kRows];
  const unsigned thread = threadIdx.x, warp = thread / 32, lane = thread % 32;
  if (thread == 0) tile = static_cast<unsigned>(atomicAdd(words, Word{1}));
  __syncthreads();
  const std::size_t top = std::size_t{tile / across} * kRows + warp * kRowsPerWarp;
  const std::size_t place = tile % across * 32 + lane, pitch = columns / Width;  // in vectors
  const unsigned inside = place < pitch ? min(rows, top + kRowsPerWarp) - min(rows, top) : 0;
  Word* word = words + std::size_t{1 + tile} * kWords + thread;

  Row sums[kRowsPerWarp] = {};
  for (unsigned row = 0; row < kRowsPerWarp; ++row) {
    if (row < inside) sums[row] = reinterpret_cast<const Row*>(input)[(top + row) * pitch + place];
  }
  Row last{};
  for (unsigned row = 0; row < kRowsPerWarp; ++row) {
    auto& items = sums[row].items;
    for (unsigned at = 1; at < Width; ++at) items[at] += items[at - 1];
    const T before = warpladder::warp_exclusive_scan(items[Width - 1], T{}, warpladder::Plus{});
    for (unsigned at = 0; at < Width; ++at) items[at] = last.items[at] += before + items[at];
    if (lane == 31) ends[warp * kRowsPerWarp + row] = items[Width - 1];
  }
  for (unsigned at = 0; at < Width; ++at) last_rows[warp][32 * at + lane] = last.items[at];
  __syncthreads();

  if (thread < kRows) {
    T own = ends[thread];
    for (unsigned next = kRowsPerWarp; next <= thread; next += kRowsPerWarp) own += ends[next - 1];
    left[thread] = find_carry(word + kColumns, tile % across, kWords, own);
  }
  __syncthreads();
  if (thread < kColumns) {
    T own{};
    for (auto& last_row : last_rows) last_row[thread] = own += last_row[thread];
    above[thread] =
        find_carry(word, tile / across, std::size_t{across} * kWords, own + left[kRows - 1]);
  }
  __syncthreads();
  for (unsigned at = 0; at < Width; ++at) {
    const T start = above[32 * at + lane] + (warp > 0 ? last_rows[warp - 1][32 * at + lane] : T{});
    for (Row& sum : sums) sum.items[at] += start;
  }
  for (unsigned row = 0; row < kRowsPerWarp; ++row) {
    for (T& item : sums[row].items) item += left[warp * kRowsPerWarp + row];
    if (row < inside) reinterpret_cast<Row*>(output)[(top + row) * pitch + place] = sums[row];
  }
}

template <typename T>
void launch(const ladder::ScanJob<T>& job) {
  const unsigned width = job.rows_are_whole_vectors() ? 4 : 1;
  const auto scan = width == 4 ? scan_tiles<T, 4> : scan_tiles<T, 1>;
  const unsigned across = ladder::blocks_for(job.columns, 32 * width);
  const unsigned tiles = ladder::blocks_for(job.rows, kRows) * across;
  const std::size_t word_count = std::size_t{1 + tiles} * (32 * width + kRows);
  auto* words = job.scratch.template take<Word>(word_count);
  cudaMemsetAsync(words, 0, word_count * sizeof(Word), job.stream);
  scan<<<tiles, 32 * kWarps, 0, job.stream>>>(job.input, job.rows, job.columns, job.output, across,
                                              words);
}

}  // namespace
