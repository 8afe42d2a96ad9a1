// Warps count themselves in, with release and acquire order.
#pragma once

#include <cuda/atomic>

#define launch launch_of_the_reference
#include "../../../stages/10_single_pass/kernel.cuh"
#undef launch

template <typename T>
__global__ void sum_warps(const T* input, std::size_t count, T* sums, unsigned* counter, T* total) {
  const unsigned warps = gridDim.x * kBlockSize / 32;
  const unsigned lane = threadIdx.x % 32;
  T sum = warpladder::warp_reduce(sum_own_share<kBlockSize>(input, count), warpladder::Plus{});
  unsigned before = 0;
  if (lane == 0) {
    sums[(blockIdx.x * kBlockSize + threadIdx.x) / 32] = sum;
    before = cuda::atomic_ref<unsigned, cuda::thread_scope_device>(*counter).fetch_add(
        1, cuda::memory_order_acq_rel);
  }
  __syncwarp();
  if (__shfl_sync(~0U, before, 0) != warps - 1) return;
  sum = T{};
  for (unsigned warp = lane; warp < warps; warp += 32) sum += sums[warp];
  sum = warpladder::warp_reduce(sum, warpladder::Plus{});
  if (lane == 0) *total = sum;
}

template <typename T>
void launch(const ladder::SumJob<T>& job) {
  constexpr unsigned kBlocks = 8;
  T* sums = job.scratch.template take<T>(kBlocks * kBlockSize / 32);
  auto* counter = job.scratch.template take<unsigned>(1);
  cudaMemsetAsync(counter, 0, sizeof(unsigned), job.stream);
  sum_warps<<<kBlocks, kBlockSize, 0, job.stream>>>(job.input, job.count, sums, counter, job.total);
}
