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

__global__ void count_bytes(const std::uint8_t* input, std::size_t count, Count* counts) {
  // Your turn: call for_each_byte with a lambda that counts one value.
}

template <typename T>
void launch(const ladder::HistogramJob<T>& job) {
  const unsigned blocks =
      std::min(ladder::blocks_for(job.count, 16 * kBlockSize), ladder::blocks_that_fit(kBlockSize));
  // The job is described in common/problems/histogram/job.hpp.
  // Your turn: job.counts starts as garbage.
  count_bytes<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, job.counts);
}

}  // namespace
