#pragma once

#include <algorithm>

#include "layer_norm_backward/job.hpp"

namespace {

// Both directions need the same two sums: of a gradient, and of that gradient times z.
struct alignas(8) Sums {
  float plain, times_z;
  __device__ void add(Sums more) { *this = {plain + more.plain, times_z + more.times_z}; }
};

// Every lane gets the total.
__device__ Sums sum_of_warp(Sums own) {
  for (int apart = 16; apart > 0; apart /= 2) {
    own.add({__shfl_xor_sync(~0U, own.plain, apart), __shfl_xor_sync(~0U, own.times_z, apart)});
  }
  return own;
}

__device__ Sums sum_of_block(Sums own) {
  __shared__ Sums of_warps[32];
  own = sum_of_warp(own);
  __syncthreads();  // the sums of the row before have been read
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = own;
  __syncthreads();
  return sum_of_warp(threadIdx.x % 32 < blockDim.x / 32 ? of_warps[threadIdx.x % 32] : Sums{});
}

// What one thread loads of a row. The elements stay packed until they are used.
template <typename T, typename Vector, unsigned Width>
struct Piece {
  Vector x, dy;
  float mean, scale;

  __device__ static float at(Vector some, unsigned i) { return reinterpret_cast<T*>(&some)[i]; }
  __device__ float z(unsigned i) const { return (at(x, i) - mean) * scale; }
  __device__ float gradient(unsigned i) const { return at(dy, i); }
  __device__ float g(unsigned i, Vector weight) const { return gradient(i) * at(weight, i); }
  __device__ void add_to(Sums& along, Vector weight) const {
    for (unsigned i = 0; i < Width; ++i) along.add({g(i, weight), g(i, weight) * z(i)});
  }
};

// A block takes row after row, and each thread has the same columns in all of them.
template <typename T, typename Vector, unsigned Width = sizeof(Vector) / sizeof(T)>
__global__ void __launch_bounds__(1024) take_rows(ladder::NormBackwardJob<T> job, Sums* parts) {
  const unsigned vectors = job.columns / Width, own = blockIdx.y * blockDim.x + threadIdx.x;
  const auto load = [&](std::size_t row, unsigned vector) -> Piece<T, Vector, Width> {
    if (row >= job.rows || vector >= vectors) return {};
    return {reinterpret_cast<const Vector*>(job.input)[row * vectors + vector],
            reinterpret_cast<const Vector*>(job.output_gradient)[row * vectors + vector],
            job.means[row], job.inverse_deviations[row]};
  };
  Vector ones;
  for (unsigned i = 0; i < Width; ++i) reinterpret_cast<T*>(&ones)[i] = 1.0F;
  const auto weight_of = [&](unsigned vector) {
    if (job.weight == nullptr || vector >= vectors) return ones;
    return reinterpret_cast<const Vector*>(job.weight)[vector];
  };

  Sums down[Width] = {};
  auto next = load(blockIdx.x, own);
  for (std::size_t row = blockIdx.x; row < job.rows; row += gridDim.x) {
    Sums along{};
    for (unsigned other = threadIdx.x; other < vectors; other += blockDim.x) {
      if (other != own) load(row, other).add_to(along, weight_of(other));  // in another strip
    }
    const Vector weight = weight_of(own);
    const auto held = next;
    next = load(row + gridDim.x, own);  // it travels while this row is worked on
    held.add_to(along, weight);
    along = sum_of_block(along);

    Vector result;
    for (unsigned i = 0; i < Width; ++i) {
      down[i].add({held.gradient(i), held.gradient(i) * held.z(i)});
      const float undone = __fdividef(along.plain + held.z(i) * along.times_z, job.columns);
      reinterpret_cast<T*>(&result)[i] = (held.g(i, weight) - undone) * held.scale;
    }
    if (own < vectors) reinterpret_cast<Vector*>(job.input_gradient)[row * vectors + own] = result;
  }
  for (unsigned i = 0; i < Width && own < vectors; ++i) {
    parts[(std::size_t{own} * Width + i) * gridDim.x + blockIdx.x] = down[i];
  }
}

// A warp adds up what the blocks left for one column, always in the same order.
template <typename T>
__global__ void add_parts(ladder::NormBackwardJob<T> job, const Sums* parts, unsigned count) {
  parts += std::size_t{blockIdx.x} * count;
  Sums total{};
  for (unsigned part = threadIdx.x; part < count; part += 32) total.add(parts[part]);
  total = sum_of_warp(total);
  if (threadIdx.x == 0) job.bias_gradient[blockIdx.x] = total.plain;
  if (threadIdx.x == 0) job.weight_gradient[blockIdx.x] = total.times_z;
}

template <typename T>
void launch(const ladder::NormBackwardJob<T>& job) {
  if (job.columns == 0) return;
  const std::size_t starts = std::size_t(job.input) | std::size_t(job.output_gradient) |
                             std::size_t(job.weight) | std::size_t(job.input_gradient);
  const bool aligned = (starts | job.columns * sizeof(T)) % 16 == 0;
  const std::size_t vectors = aligned ? job.columns * sizeof(T) / 16 : job.columns;
  const unsigned strips = ladder::blocks_for(vectors, 1024);
  const unsigned threads = 32 * ladder::blocks_for(vectors, 32 * strips);
  // With up to 64 registers each, a multiprocessor holds 1024 threads.
  const unsigned fit = ladder::device_attribute(cudaDevAttrMultiProcessorCount) * (1024 / threads);
  const dim3 grid(std::clamp<std::size_t>(job.rows, 1, std::max(1U, fit / strips)), strips);
  Sums* parts = job.scratch.template take<Sums>(grid.x * job.columns);
  const auto kernel = aligned ? take_rows<T, uint4> : take_rows<T, T>;
  kernel<<<grid, threads, 0, job.stream>>>(job, parts);
  add_parts<<<job.columns, 32, 0, job.stream>>>(job, parts, grid.x);
}

}  // namespace
