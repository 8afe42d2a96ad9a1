#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <warpladder/block_reduce.cuh>

#include "cross_entropy/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

// Some of a row: their maximum, and the sum of exp(x - max). One score by itself is {x, 1}.
struct Part {
  float max;
  float sum;
};

struct Merge {
  __device__ Part operator()(Part left, Part right) const {
    const float max = fmaxf(left.max, right.max);
    return {max, left.sum * __expf(left.max - max) + right.sum * __expf(right.max - max)};
  }
};

// The scores that one load fetches.
template <typename T>
struct alignas(16) Vector {
  static constexpr unsigned kWidth = 16 / sizeof(T);
  T items[kWidth];
};

// The vector's maximum comes first, so the sum so far is rescaled once for all its scores.
template <typename T>
__device__ Part add_vector(Part before, Vector<T> vector) {
  float max = before.max;
  for (const T score : vector.items) max = fmaxf(max, static_cast<float>(score));
  float sum = 0;
  for (const T score : vector.items) sum += __expf(static_cast<float>(score) - max);
  return {max, before.sum * __expf(before.max - max) + sum};
}

// A block takes a row. No share is ever worked out, so nothing needs the row a second time.
template <typename T>
__global__ void row_losses(const T* scores, const std::int64_t* classes, std::size_t columns,
                           float* losses) {
  scores += blockIdx.x * columns;

  // A row may start and end between two 16-byte boundaries. Those scores are read one by one.
  const std::size_t gap = (0 - reinterpret_cast<std::uintptr_t>(scores)) % 16 / sizeof(T);
  const std::size_t head = gap < columns ? gap : columns;
  const std::size_t vector_count = (columns - head) / Vector<T>::kWidth;
  const std::size_t tail = head + vector_count * Vector<T>::kWidth;
  const auto* vectors = reinterpret_cast<const Vector<T>*>(scores + head);

  Part own{-FLT_MAX, 0};  // not minus infinity, from which a mask would differ by NaN
#pragma unroll 4
  for (std::size_t index = threadIdx.x; index < vector_count; index += kBlockSize) {
    own = add_vector(own, vectors[index]);
  }
  if (threadIdx.x < head) own = Merge{}(own, {static_cast<float>(scores[threadIdx.x]), 1});
  if (tail + threadIdx.x < columns) {
    own = Merge{}(own, {static_cast<float>(scores[tail + threadIdx.x]), 1});
  }
  const Part row = warpladder::block_reduce<kBlockSize>(own, Merge{});
  if (threadIdx.x > 0) return;

  const std::int64_t target = classes[blockIdx.x];
  float loss = target == ladder::kIgnoredClass ? 0 : NAN;
  if (target >= 0 && static_cast<std::size_t>(target) < columns) {
    // The two large numbers cancel first, so the logarithm keeps its digits.
    loss = (row.max - static_cast<float>(scores[target])) + logf(row.sum);
  }
  losses[blockIdx.x] = loss;
}

template <typename T>
void launch(const ladder::CrossEntropyJob<T>& job) {
  if (job.rows == 0) return;
  row_losses<<<job.rows, kBlockSize, 0, job.stream>>>(job.scores, job.classes, job.columns,
                                                      job.losses);
}

}  // namespace
