#pragma once

#include "sum/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

// One warp adds up the last 64 values.
template <typename T>
__device__ void sum_last_warp(volatile T* partial, unsigned lane) {
  for (unsigned stride = 32; stride > 0; stride /= 2) {
    partial[lane] = partial[lane] + partial[lane + stride];
  }
}

template <typename T>
__global__ void sum_blocks(const T* input, std::size_t count, T* total) {
  __shared__ T partial[kBlockSize];
  const unsigned thread = threadIdx.x;
  const std::size_t index = std::size_t{blockIdx.x} * kBlockSize + thread;
  partial[thread] = index < count ? input[index] : T{};
  __syncthreads();

  for (unsigned stride = kBlockSize / 2; stride > 32; stride /= 2) {
    if (thread < stride) partial[thread] += partial[thread + stride];
    __syncthreads();
  }
  if (thread < 32) sum_last_warp(partial, thread);
  if (thread == 0) atomicAdd(total, partial[0]);
}

template <typename T>
void launch(const ladder::SumJob<T>& job) {
  cudaMemsetAsync(job.total, 0, sizeof(T), job.stream);
  const unsigned blocks = ladder::blocks_for(job.count, kBlockSize);
  sum_blocks<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, job.total);
}

}  // namespace
