#pragma once

#include <algorithm>
#include <cfloat>
#include <warpladder/block_reduce.cuh>

#include "argmin/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

template <typename T>
using Pair = warpladder::Extreme<T>;

// A combiner: it returns the better pair, where a comparator would return true or false.
struct KeepSmaller {
  template <typename T>
  __device__ Pair<T> operator()(Pair<T> left, Pair<T> right) const {
    if (isnan(left.value) != isnan(right.value)) return isnan(left.value) ? left : right;
    if (left.value < right.value) return left;
    if (right.value < left.value) return right;
    return left.index < right.index ? left : right;
  }
};

// Each block finds the smallest of its share of the elements.
template <typename T>
__global__ void reduce_elements(const T* input, std::size_t count, Pair<T>* block_pairs) {
  const std::size_t stride = std::size_t{gridDim.x} * kBlockSize;
  Pair<T> best{FLT_MAX, 0};
  for (std::size_t index = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x; index < count;
       index += stride) {
    best = KeepSmaller{}(best, Pair<T>{input[index], index});
  }
  best = warpladder::block_reduce<kBlockSize>(best, KeepSmaller{});
  if (threadIdx.x == 0) block_pairs[blockIdx.x] = best;
}

template <typename T>
__global__ void reduce_pairs(const Pair<T>* pairs, unsigned count, Pair<T>* result) {
  Pair<T> best = pairs[0];
  for (unsigned index = threadIdx.x; index < count; index += kBlockSize) {
    best = KeepSmaller{}(best, pairs[index]);
  }
  best = warpladder::block_reduce<kBlockSize>(best, KeepSmaller{});
  if (threadIdx.x == 0) *result = best;
}

template <typename T>
void launch(const ladder::ArgminJob<T>& job) {
  const unsigned blocks =
      std::min(ladder::blocks_for(job.count, 8 * kBlockSize), ladder::blocks_that_fit(kBlockSize));
  auto* block_pairs = job.scratch.template take<Pair<T>>(blocks);
  reduce_elements<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, block_pairs);
  reduce_pairs<<<1, kBlockSize, 0, job.stream>>>(block_pairs, blocks, job.result);
}

}  // namespace
