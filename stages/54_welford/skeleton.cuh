#pragma once

#include <algorithm>
#include <warpladder/warp_reduce.cuh>

#include "layer_norm/job.hpp"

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
__global__ void normalise_rows(const T* input, std::size_t columns, const T* weight, const T* bias,
                               float epsilon, T* output) {
  // Your turn: this block has row blockIdx.x. Find its mean and its variance in one pass, and write
  // in a second. The job is described in common/problems/layer_norm/job.hpp.
}

template <typename T>
void launch(const ladder::NormJob<T>& job) {
  if (job.rows == 0) return;
  const unsigned threads =
      std::min(kBlockSize, 32 * ladder::blocks_for(job.columns, 32 * kPerThread));
  normalise_rows<<<job.rows, threads, 0, job.stream>>>(job.input, job.columns, job.weight, job.bias,
                                                       job.epsilon, job.output);
}

}  // namespace
