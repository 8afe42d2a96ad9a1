#pragma once

#include <algorithm>
#include <warpladder/warp_reduce.cuh>

#include "layer_norm/job.hpp"

namespace {

constexpr unsigned kBlockSize = 512;
constexpr unsigned kPerThread = 32;

// Some of a row: how many, their mean, and the sum of their squared distances from that mean.
struct Part {
  float count;
  float mean;
  float squares;
};

// Only distances are squared, so nothing large is ever subtracted from something large.
struct Merge {
  __device__ Part operator()(Part left, Part right) const {
    const float count = left.count + right.count;
    const float apart = right.mean - left.mean;
    const float moved = apart * __fdividef(right.count, fmaxf(count, 1));
    return {count, left.mean + moved, left.squares + right.squares + apart * moved * left.count};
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

// A block takes a row. One element by itself is {1, x, 0}, and merging that is Welford's update.
template <typename T>
__global__ void normalise_rows(const T* input, std::size_t columns, const T* weight, const T* bias,
                               float epsilon, T* output) {
  input += blockIdx.x * columns;
  output += blockIdx.x * columns;

  Part own{};
  for (std::size_t column = threadIdx.x; column < columns; column += blockDim.x) {
    own = Merge{}(own, {1, static_cast<float>(input[column]), 0});
  }
  const Part row = reduce_for_all(own, Part{}, Merge{});

  const float scale = rsqrtf(row.squares / row.count + epsilon);
  for (std::size_t column = threadIdx.x; column < columns; column += blockDim.x) {
    float value = (static_cast<float>(input[column]) - row.mean) * scale;
    if (weight != nullptr) value *= static_cast<float>(weight[column]);
    if (bias != nullptr) value += static_cast<float>(bias[column]);
    output[column] = value;
  }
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
