#pragma once

#include <cooperative_groups.h>

#include <algorithm>
#include <cfloat>
#include <warpladder/warp_reduce.cuh>

#include "softmax/job.hpp"

namespace {

constexpr unsigned kBlockSize = 512;
constexpr unsigned kPerThread = 32;

// Some of a row: their maximum, and the sum of exp(x - max). One element by itself is {x, 1}.
struct Part {
  float max;
  float sum;
};

// Both sums are rescaled to the larger maximum. That is associative, so any tree will do.
struct Merge {
  __device__ Part operator()(Part left, Part right) const {
    const float max = fmaxf(left.max, right.max);
    return {max, left.sum * __expf(left.max - max) + right.sum * __expf(right.max - max)};
  }
};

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

// The blocks of a cluster share a row, so up to eight times as much of it stays in registers.
template <typename T>
__global__ void __launch_bounds__(kBlockSize, 2)
    softmax_rows(const T* input, std::size_t columns, T* output) {
#if __CUDA_ARCH__ >= 900
  const auto cluster = cooperative_groups::this_cluster();
  input += blockIdx.x / cluster.num_blocks() * columns;
  output += blockIdx.x / cluster.num_blocks() * columns;
  const unsigned first = cluster.thread_rank();
  const unsigned stride = cluster.num_threads();

  float held[kPerThread];
  const unsigned filled = min(std::size_t{kPerThread}, (columns + stride - 1 - first) / stride);
#pragma unroll
  for (unsigned slot = 0; slot < kPerThread; ++slot) {
    held[slot] = slot < filled ? static_cast<float>(input[first + slot * stride]) : -INFINITY;
  }
  const Part nothing{-FLT_MAX, 0};  // not minus infinity, from which a mask would differ by NaN
  Part own = nothing;
  for (const float value : held) own.max = fmaxf(own.max, value);
  for (const float value : held) own.sum += __expf(value - own.max);
  for (std::size_t column = first + kPerThread * stride; column < columns; column += stride) {
    own = Merge{}(own, {static_cast<float>(input[column]), 1});
  }
  __shared__ Part shown;
  own = reduce_for_all(own, nothing, Merge{});
  if (threadIdx.x == 0) shown = own;
  cluster.sync();  // every block has started, and has written its part
  own = nothing;
  if (threadIdx.x < cluster.num_blocks()) own = *cluster.map_shared_rank(&shown, threadIdx.x);
  cluster.sync();  // no block ends while another may still read its part
  const auto [max, sum] = reduce_for_all(own, nothing, Merge{});

  const float scale = 1 / sum;
#pragma unroll
  for (unsigned slot = 0; slot < kPerThread; ++slot) {
    if (slot < filled) output[first + slot * stride] = __expf(held[slot] - max) * scale;
  }
  for (std::size_t column = first + kPerThread * stride; column < columns; column += stride) {
    output[column] = __expf(static_cast<float>(input[column]) - max) * scale;
  }
#endif
}

template <typename T>
void launch(const ladder::SoftmaxJob<T>& job) {
  ladder::require_clusters(softmax_rows<T>);
  if (job.rows == 0) return;
  const unsigned threads =
      std::min(kBlockSize, 32 * ladder::blocks_for(job.columns, 32 * kPerThread));
  const unsigned blocks = std::min(8U, ladder::blocks_for(job.columns, threads * kPerThread));
  cudaLaunchAttribute size{};
  size.id = cudaLaunchAttributeClusterDimension;
  size.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t config{dim3(job.rows * blocks), threads, 0, job.stream, &size, 1};
  ladder::check(cudaLaunchKernelEx(&config, softmax_rows<T>, job.input, job.columns, job.output));
}

}  // namespace
