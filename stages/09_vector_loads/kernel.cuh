#pragma once

#include <cstdint>
#include <warpladder/block_reduce.cuh>
#include <warpladder/operators.cuh>

#include "sum/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

// The alignment is what lets the compiler fetch all the items with one instruction.
template <typename T>
struct alignas(16) Vector {
  static constexpr unsigned kWidth = 16 / sizeof(T);
  T items[kWidth];
};

// Each load brings 16 bytes, so the same threads keep four times as many floats in flight.
template <unsigned BlockSize, typename T>
__global__ void sum_blocks(const T* input, std::size_t count, T* block_sums) {
  const unsigned thread = threadIdx.x;
  const std::size_t start = std::size_t{blockIdx.x} * BlockSize * 2 + thread;
  const std::size_t stride = std::size_t{gridDim.x} * BlockSize * 2;

  // A vector must start on a 16-byte boundary, which leaves a few elements at either end.
  const std::size_t to_boundary = (0 - reinterpret_cast<std::uintptr_t>(input)) % 16 / sizeof(T);
  const std::size_t head = to_boundary < count ? to_boundary : count;
  const std::size_t vector_count = (count - head) / Vector<T>::kWidth;
  const std::size_t tail = head + vector_count * Vector<T>::kWidth;
  const auto* vectors = reinterpret_cast<const Vector<T>*>(input + head);

  T sum{};
  for (std::size_t index = start; index < vector_count; index += stride) {
    const Vector<T> first = vectors[index];
    Vector<T> second{};
    if (index + BlockSize < vector_count) second = vectors[index + BlockSize];
    for (unsigned item = 0; item < Vector<T>::kWidth; ++item) {
      sum += first.items[item] + second.items[item];
    }
  }
  if (start < head) sum += input[start];
  if (tail + start < count) sum += input[tail + start];

  sum = warpladder::block_reduce<BlockSize>(sum, warpladder::Plus{});
  if (thread == 0) block_sums[blockIdx.x] = sum;
}

template <typename T>
void launch(const ladder::SumJob<T>& job) {
  const unsigned most_blocks = ladder::blocks_that_fit(kBlockSize);
  const unsigned per_block = 2 * kBlockSize * Vector<T>::kWidth;
  for (const auto& pass : ladder::two_passes(job, per_block, most_blocks)) {
    sum_blocks<kBlockSize>
        <<<pass.blocks, kBlockSize, 0, job.stream>>>(pass.input, pass.count, pass.block_sums);
  }
}

}  // namespace
