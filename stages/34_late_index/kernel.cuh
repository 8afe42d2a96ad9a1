#pragma once

#include <algorithm>
#include <cstdint>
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

// Strictly smaller, or the first NaN.
template <typename T>
__device__ bool is_better(T later, T earlier) {
  return !(later >= earlier) && !isnan(earlier);
}

// A pair holds the index at which its vector starts. The ragged ends give their own indices.
template <typename T>
__global__ void reduce_vectors(const T* input, std::size_t count, Pair<T>* block_pairs) {
  const std::size_t start = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x;
  const std::size_t to_boundary = (0 - reinterpret_cast<std::uintptr_t>(input)) % 16 / sizeof(T);
  const std::size_t head = to_boundary < count ? to_boundary : count;
  const std::size_t vector_count = (count - head) / 4;
  const std::size_t tail = head + 4 * vector_count;
  const auto* vectors = reinterpret_cast<const float4*>(input + head);

  Pair<T> best{INFINITY, 0};
  if (start < head) best = {input[start], start};
  for (std::size_t index = start; index < vector_count; index += gridDim.x * kBlockSize) {
    const float4 vector = vectors[index];
    const T others[] = {vector.y, vector.z, vector.w};
    T least = vector.x;
    for (const T other : others) least = is_better(other, least) ? other : least;
    if (is_better(least, best.value)) best = {least, head + 4 * index};
  }
  if (tail + start < count) best = KeepSmaller{}(best, Pair<T>{input[tail + start], tail + start});
  best = warpladder::block_reduce<kBlockSize>(best, KeepSmaller{});
  if (threadIdx.x == 0) block_pairs[blockIdx.x] = best;
}

// The last step walks from the start of the winning vector to the element itself.
template <typename T>
__global__ void reduce_pairs(const T* input, const Pair<T>* pairs, unsigned count,
                             Pair<T>* result) {
  Pair<T> best{INFINITY, 0};
  for (unsigned index = threadIdx.x; index < count; index += kBlockSize) {
    best = KeepSmaller{}(best, pairs[index]);
  }
  best = warpladder::block_reduce<kBlockSize>(best, KeepSmaller{});
  if (threadIdx.x != 0) return;
  while (is_better(best.value, input[best.index])) ++best.index;
  *result = best;
}

template <typename T>
void launch(const ladder::ArgminJob<T>& job) {
  const unsigned blocks =
      std::min(ladder::blocks_for(job.count, 8 * kBlockSize), ladder::blocks_that_fit(kBlockSize));
  auto* block_pairs = job.scratch.template take<Pair<T>>(blocks);
  reduce_vectors<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, block_pairs);
  reduce_pairs<<<1, kBlockSize, 0, job.stream>>>(job.input, block_pairs, blocks, job.result);
}

}  // namespace
