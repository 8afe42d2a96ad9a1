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

template <typename T>
__global__ void row_losses(const T* scores, const std::int64_t* classes, std::size_t columns,
                           float* losses) {
  // Your turn: this block has row blockIdx.x. Read its scores once, and write its loss. The job is
  // described in common/problems/cross_entropy/job.hpp.
}

template <typename T>
void launch(const ladder::CrossEntropyJob<T>& job) {
  if (job.rows == 0) return;
  row_losses<<<job.rows, kBlockSize, 0, job.stream>>>(job.scores, job.classes, job.columns,
                                                      job.losses);
}

}  // namespace
