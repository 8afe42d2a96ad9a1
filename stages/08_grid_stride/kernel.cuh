#pragma once

#include <warpladder/block_reduce.cuh>
#include <warpladder/operators.cuh>

#include "sum/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

// A grid that just fills the GPU walks the whole input, so the tree is paid for once per thread.
// block_reduce is the shuffle tree of the stage before, from the library.
template <unsigned BlockSize, typename T>
__global__ void sum_blocks(const T* input, std::size_t count, T* block_sums) {
  const unsigned thread = threadIdx.x;
  const std::size_t start = std::size_t{blockIdx.x} * BlockSize * 2 + thread;
  const std::size_t stride = std::size_t{gridDim.x} * BlockSize * 2;

  T sum{};
  for (std::size_t index = start; index < count; index += stride) {
    const T first = input[index];
    const T second = index + BlockSize < count ? input[index + BlockSize] : T{};
    sum += first + second;
  }

  sum = warpladder::block_reduce<BlockSize>(sum, warpladder::Plus{});
  if (thread == 0) block_sums[blockIdx.x] = sum;
}

template <typename T>
void launch(const ladder::SumJob<T>& job) {
  const unsigned most_blocks = ladder::blocks_that_fit(kBlockSize);
  for (const auto& pass : ladder::two_passes(job, 2 * kBlockSize, most_blocks)) {
    sum_blocks<kBlockSize>
        <<<pass.blocks, kBlockSize, 0, job.stream>>>(pass.input, pass.count, pass.block_sums);
  }
}

}  // namespace
