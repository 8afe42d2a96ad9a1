#pragma once

#include <algorithm>
#include <cfloat>
#include <warpladder/warp_reduce.cuh>

#include "softmax/job.hpp"

namespace {

constexpr unsigned kBlockSize = 512;
constexpr unsigned kPerThread = 32;

// Like block_reduce, but every thread gets the result, and the block may have any number of warps.
template <typename Value, typename Combine>
__device__ Value reduce_for_all(Value value, Value identity, Combine combine) {
  __shared__ Value of_warps[32];
  __shared__ Value of_block;
  value = warpladder::warp_reduce(value, combine);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < 32) {
    value = identity;
    if (threadIdx.x < blockDim.x / 32) value = of_warps[threadIdx.x];
    value = warpladder::warp_reduce(value, combine);
    if (threadIdx.x == 0) of_block = value;
  }
  __syncthreads();
  return of_block;
}

template <typename T>
__global__ void softmax_rows(const T* input, std::size_t columns, T* output) {
  // Your turn: this block has row blockIdx.x. Find its maximum, then the sum of exp(x - max), and
  // then write. The job is described in common/problems/softmax/job.hpp.
}

template <typename T>
void launch(const ladder::SoftmaxJob<T>& job) {
  if (job.rows == 0) return;
  const unsigned threads =
      std::min(kBlockSize, 32 * ladder::blocks_for(job.columns, 32 * kPerThread));
  softmax_rows<<<job.rows, threads, 0, job.stream>>>(job.input, job.columns, job.output);
}

}  // namespace
