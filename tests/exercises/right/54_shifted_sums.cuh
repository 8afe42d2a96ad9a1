// Plain sums of the distances from the row's first element, by a warp.
#pragma once

#include "layer_norm/job.hpp"

namespace {

constexpr unsigned kLanes = 32;

template <typename T>
__global__ void each_row(const T* input, std::size_t rows, std::size_t columns, const T* weight,
                         const T* bias, float epsilon, T* output) {
  for (std::size_t row = blockIdx.x; row < rows && columns > 0; row += gridDim.x) {
    const float shift = input[row * columns];
    using Sum = double;
    Sum sum = 0;
    Sum squares = 0;
    for (std::size_t at = threadIdx.x; at < columns; at += kLanes) {
      const Sum distance = float(input[row * columns + at]) - shift;
      sum += distance;
      squares += distance * distance;
    }
    for (int distance = kLanes / 2; distance > 0; distance /= 2) {
      sum += __shfl_xor_sync(~0U, sum, distance);
      squares += __shfl_xor_sync(~0U, squares, distance);
    }
    const Sum mean = sum / Sum(columns);
    const float scale = rsqrtf(float(squares / Sum(columns) - mean * mean) + epsilon);
    for (std::size_t at = threadIdx.x; at < columns; at += kLanes) {
      const float value = (float(input[row * columns + at]) - shift - float(mean)) * scale;
      output[row * columns + at] =
          value * (weight ? float(weight[at]) : 1) + (bias ? float(bias[at]) : 0);
    }
  }
}

template <typename T>
void launch(const ladder::NormJob<T>& job) {
  each_row<<<64, kLanes, 0, job.stream>>>(job.input, job.rows, job.columns, job.weight, job.bias,
                                          job.epsilon, job.output);
}

}  // namespace
