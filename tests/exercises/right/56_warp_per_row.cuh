#pragma once

#include <cfloat>
#include <cmath>

#include "cross_entropy/job.hpp"

namespace {

constexpr unsigned kLanes = 32;

// The online loop as textbooks give it. Each lane notes the class's score as it passes by.
template <typename T>
__device__ void find_loss(const T* scores, const std::int64_t* classes, std::size_t row,
                          std::size_t columns, float* losses) {
  const std::int64_t target = classes[row];
  float max = -FLT_MAX;
  float sum = 0;
  float chosen = 0;
  for (std::size_t column = threadIdx.x; column < columns; column += kLanes) {
    const auto score = static_cast<float>(scores[row * columns + column]);
    const float higher = fmaxf(max, score);
    sum = sum * expf(max - higher) + expf(score - higher);
    max = higher;
    if (static_cast<std::int64_t>(column) == target) chosen = score;
  }
  for (unsigned distance = kLanes / 2; distance > 0; distance /= 2) {
    const float other_max = __shfl_xor_sync(~0U, max, distance);
    const float other_sum = __shfl_xor_sync(~0U, sum, distance);
    const float higher = fmaxf(max, other_max);
    sum = sum * expf(max - higher) + other_sum * expf(other_max - higher);
    max = higher;
    chosen += __shfl_xor_sync(~0U, chosen, distance);
  }
  if (threadIdx.x > 0) return;
  const bool is_column = static_cast<std::size_t>(target) < columns;
  losses[row] = target == ladder::kIgnoredClass ? 0 : is_column ? -(chosen - max - logf(sum)) : NAN;
}

template <typename T>
__global__ void losses_by_warps(const T* scores, const std::int64_t* classes, std::size_t rows,
                                std::size_t columns, float* losses) {
  for (std::size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    find_loss(scores, classes, row, columns, losses);
  }
}

template <typename T>
void launch(const ladder::CrossEntropyJob<T>& job) {
  losses_by_warps<<<64, kLanes, 0, job.stream>>>(job.scores, job.classes, job.rows, job.columns,
                                                 job.losses);
}

}  // namespace
