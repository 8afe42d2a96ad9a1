#pragma once

#include <algorithm>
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
__device__ T sum_own_share(const T* input, std::size_t count) {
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
  return sum;
}

// It lives as long as the program, and every launch leaves it at zero for the next.
__device__ unsigned arrivals = 0;

// No block waits for another: whichever is counted last finds all the sums there.
template <typename T>
__global__ void sum_all(const T* input, std::size_t count, volatile T* block_sums, T* total) {
  __shared__ bool is_last;
  T sum = sum_own_share<kBlockSize>(input, count);
  sum = warpladder::block_reduce<kBlockSize>(sum, warpladder::Plus{});
  if (threadIdx.x == 0) {
    block_sums[blockIdx.x] = sum;
    __threadfence();  // whoever sees this block counted also sees its sum
    is_last = atomicInc(&arrivals, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return;

  sum = T{};
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kBlockSize) {
    sum += block_sums[block];
  }
  sum = warpladder::block_reduce<kBlockSize>(sum, warpladder::Plus{});
  if (threadIdx.x == 0) *total = sum;
}

template <typename T>
void launch(const ladder::SumJob<T>& job) {
  const unsigned most_blocks = ladder::blocks_that_fit(kBlockSize);
  const unsigned per_block = 2 * kBlockSize * Vector<T>::kWidth;
  const unsigned blocks = std::min(ladder::blocks_for(job.count, per_block), most_blocks);
  T* block_sums = job.scratch.template take<T>(blocks);
  sum_all<T><<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, block_sums, job.total);
}

}  // namespace
