#pragma once

#include <algorithm>
#include <cstdint>

#include "histogram/job.hpp"

namespace {

constexpr unsigned kBlockSize = 1024;
constexpr unsigned kBins = 256;

using Count = unsigned long long;

// The grid walks the input 16 bytes to a load, as in stage 09, and hands each byte to `visit`.
template <typename Visit>
__device__ void for_each_byte(const std::uint8_t* input, std::size_t count, Visit visit) {
  const std::size_t start = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x;
  const std::size_t head = min(count, (0 - reinterpret_cast<std::uintptr_t>(input)) % 16);
  const std::size_t vectors = (count - head) / 16;
  for (std::size_t index = start; index < vectors; index += std::size_t{gridDim.x} * kBlockSize) {
    const uint4 vector = reinterpret_cast<const uint4*>(input + head)[index];
    const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
    for (unsigned byte = 0; byte < 16; ++byte) visit(words[byte / 4] >> byte % 4 * 8 & 255);
  }
  const std::size_t tail = head + 16 * vectors;
  if (start < head) visit(input[start]);
  if (tail + start < count) visit(input[tail + start]);
}

// Each lane has its own copy of the bins. A row of 32 words spans the banks, so a column is a bank.
__global__ void count_bytes(const std::uint8_t* input, std::size_t count, Count* counts) {
  __shared__ unsigned bins[kBins][32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned bin = threadIdx.x / 32; bin < kBins; bin += kBlockSize / 32) bins[bin][lane] = 0;
  __syncthreads();

  for_each_byte(input, count, [&](unsigned value) { atomicAdd(&bins[value][lane], 1U); });
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < kBins; bin += kBlockSize) {
    Count total = 0;
    // Each thread starts from another copy, or all 32 would read one bank.
#pragma unroll 1  // unrolled, its registers would leave no room for a second block
    for (unsigned copy = 0; copy < 32; ++copy) total += bins[bin][(lane + copy) % 32];
    atomicAdd(&counts[bin], total);
  }
}

template <typename T>
void launch(const ladder::HistogramJob<T>& job) {
  const unsigned blocks =
      std::min(ladder::blocks_for(job.count, 16 * kBlockSize), ladder::blocks_that_fit(kBlockSize));
  cudaMemsetAsync(job.counts, 0, kBins * sizeof(Count), job.stream);
  count_bytes<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, job.counts);
}

}  // namespace
