// A warp to a row, online, with no shared memory.
#pragma once

#include <cfloat>

#include "softmax/job.hpp"

namespace {

constexpr unsigned kLanes = 32;

template <typename T>
__global__ void each_row(const T* input, std::size_t rows, std::size_t columns, T* output) {
  for (std::size_t row = blockIdx.x; row < rows; row += gridDim.x) {
    float max = -FLT_MAX;
    double sum = 0;
    for (std::size_t at = threadIdx.x; at < columns; at += kLanes) {
      const float value = input[row * columns + at];
      if (value > max) {
        sum *= expf(max - value);
        max = value;
      }
      sum += expf(value - max);
    }
    float most = max;
    for (int distance = kLanes / 2; distance > 0; distance /= 2) {
      most = fmaxf(most, __shfl_xor_sync(~0U, most, distance));
    }
    sum *= expf(max - most);
    for (int distance = kLanes / 2; distance > 0; distance /= 2)
      sum += __shfl_xor_sync(~0U, sum, distance);
    for (std::size_t at = threadIdx.x; at < columns; at += kLanes) {
      output[row * columns + at] = expf(float(input[row * columns + at]) - most) / float(sum);
    }
  }
}

template <typename T>
void launch(const ladder::SoftmaxJob<T>& job) {
  each_row<<<64, kLanes, 0, job.stream>>>(job.input, job.rows, job.columns, job.output);
}

}  // namespace
