// Two products for each thread, and shuffles.
#include <warpladder/block_reduce.cuh>
#include <warpladder/operators.cuh>

__global__ void dot(const float* a, const float* b, float* total, int n) {
  const int index = blockIdx.x * 512 + threadIdx.x;
  const float first = index < n ? a[index] * b[index] : 0;
  const float second = index + 256 < n ? a[index + 256] * b[index + 256] : 0;
  const float sum = warpladder::block_reduce<256>(first + second, warpladder::Plus{});
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

void solve(const float* a, const float* b, float* total, void* scratch, int n) {
  cudaMemsetAsync(total, 0, sizeof(float));
  dot<<<(n + 511) / 512, 256>>>(a, b, total, n);
}
