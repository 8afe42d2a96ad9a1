// A warp takes row after row, and holds its first columns. The sums of the others stay in memory.
#pragma once

#include "layer_norm_backward/job.hpp"

namespace {

constexpr unsigned kLanes = 32;
constexpr unsigned kHeld = 256 / kLanes;
constexpr unsigned kBlocks = 32;

template <typename T>
__global__ void each_row(ladder::NormBackwardJob<T> job, float* parts) {
  const std::size_t columns = job.columns;
  float* of_weight = parts + 2 * blockIdx.x * columns;
  float* of_bias = of_weight + columns;
  float held_of_weight[kHeld] = {};
  float held_of_bias[kHeld] = {};
  for (std::size_t at = threadIdx.x; at < columns; at += kLanes) of_weight[at] = of_bias[at] = 0;

  for (std::size_t row = blockIdx.x; row < job.rows; row += gridDim.x) {
    const float mean = job.means[row];
    const float scale = job.inverse_deviations[row];
    const auto z_at = [&](std::size_t at) {
      return (float(job.input[row * columns + at]) - mean) * scale;
    };
    const auto dy_at = [&](std::size_t at) {
      return float(job.output_gradient[row * columns + at]);
    };
    const auto weight = [&](std::size_t at) { return job.weight ? float(job.weight[at]) : 1; };
    float held_z[kHeld];
    float held_g[kHeld];
    float shift = 0;
    float stretch = 0;
    for (std::size_t at = threadIdx.x, slot = 0; at < columns; at += kLanes, ++slot) {
      const float z = z_at(at);
      const float dy = dy_at(at);
      const float g = dy * weight(at);
      shift += g;
      stretch += g * z;
      (slot < kHeld ? held_of_weight[slot] : of_weight[at]) += dy * z;
      (slot < kHeld ? held_of_bias[slot] : of_bias[at]) += dy;
      if (slot < kHeld) held_z[slot] = z, held_g[slot] = g;
    }
    for (int distance = kLanes / 2; distance > 0; distance /= 2) {
      shift += __shfl_xor_sync(~0U, shift, distance);
      stretch += __shfl_xor_sync(~0U, stretch, distance);
    }
    for (std::size_t at = threadIdx.x, slot = 0; at < columns; at += kLanes, ++slot) {
      const float z = slot < kHeld ? held_z[slot] : z_at(at);
      const float g = slot < kHeld ? held_g[slot] : dy_at(at) * weight(at);
      job.input_gradient[row * columns + at] =
          scale * (g - shift / columns - z * stretch / columns);
    }
  }
  for (std::size_t at = threadIdx.x, slot = 0; at < columns && slot < kHeld; at += kLanes, ++slot) {
    of_weight[at] = held_of_weight[slot];
    of_bias[at] = held_of_bias[slot];
  }
}

template <typename T>
__global__ void each_column(ladder::NormBackwardJob<T> job, const float* parts) {
  const std::size_t column = std::size_t{blockIdx.x} * kLanes + threadIdx.x;
  if (column >= job.columns) return;
  float of_weight = 0;
  float of_bias = 0;
  for (std::size_t block = 0; block < kBlocks; ++block) {
    of_weight += parts[2 * block * job.columns + column];
    of_bias += parts[(2 * block + 1) * job.columns + column];
  }
  job.weight_gradient[column] = of_weight;
  job.bias_gradient[column] = of_bias;
}

template <typename T>
void launch(const ladder::NormBackwardJob<T>& job) {
  float* parts = job.scratch.template take<float>(2 * kBlocks * job.columns);
  each_row<<<kBlocks, kLanes, 0, job.stream>>>(job, parts);
  each_column<<<ladder::blocks_for(job.columns, kLanes), kLanes, 0, job.stream>>>(job, parts);
}

}  // namespace
