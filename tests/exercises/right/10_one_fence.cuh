// The form that NVIDIA teaches: a fence before the count and none after, and plain loads.
#pragma once

#define launch launch_of_the_reference
#include "../../../stages/10_single_pass/kernel.cuh"
#undef launch

template <typename T>
__global__ void sum_with_one_fence(const T* input, std::size_t count, T* sums, T* total) {
  static unsigned retired = 0;
  __shared__ bool is_last;
  const T sum = warpladder::block_reduce<kBlockSize>(sum_own_share<kBlockSize>(input, count),
                                                     warpladder::Plus{});
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
  __threadfence();
  if (threadIdx.x == 0) is_last = atomicInc(&retired, gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!is_last || threadIdx.x != 0) return;
  T all{};
  for (unsigned block = 0; block < gridDim.x; ++block) all += sums[block];
  *total = all;
  retired = 0;
}

template <typename T>
void launch(const ladder::SumJob<T>& job) {
  T* sums = job.scratch.template take<T>(16);
  sum_with_one_fence<<<16, kBlockSize, 0, job.stream>>>(job.input, job.count, sums, job.total);
}
