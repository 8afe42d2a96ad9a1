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

// Every thread of the block gets the total. The block may have any whole number of warps.
__device__ Sums sum_of_block(Sums own) {
  __shared__ Sums of_warps[32];
  own = sum_of_warp(own);
  __syncthreads();  // the sums of the row before have been read
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = own;
  __syncthreads();
  return sum_of_warp(threadIdx.x % 32 < blockDim.x / 32 ? of_warps[threadIdx.x % 32] : Sums{});
}

template <typename T>
__global__ void __launch_bounds__(1024) take_rows(ladder::NormBackwardJob<T> job, Sums* parts) {
  // Your turn: take the rows blockIdx.x, blockIdx.x + gridDim.x and so on, and write the input's
  // gradient for each. Leave this block's sums down the columns in `parts`. The job is described
  // in common/problems/layer_norm_backward/job.hpp.
}

template <typename T>
__global__ void add_parts(ladder::NormBackwardJob<T> job, const Sums* parts, unsigned count) {
  // Your turn: this warp has column blockIdx.x. Add up what the `count` blocks left for it.
}

template <typename T>
void launch(const ladder::NormBackwardJob<T>& job) {
  if (job.columns == 0) return;
  const unsigned threads = std::min(1024U, 32 * ladder::blocks_for(job.columns, 32));
  const unsigned blocks = std::clamp<std::size_t>(job.rows, 1, ladder::blocks_that_fit(threads));
  Sums* parts = job.scratch.template take<Sums>(blocks * job.columns);
  take_rows<<<blocks, threads, 0, job.stream>>>(job, parts);
  add_parts<<<job.columns, 32, 0, job.stream>>>(job, parts, blocks);
}

}  // namespace
