// Each thread has eight vectors in flight.
#include <warpladder/block_reduce.cuh>
#include <warpladder/operators.cuh>

constexpr int kThreads = 512;
constexpr int kLoads = 4;

__global__ void dot(const float* a, const float* b, float* total, int n) {
  float4 left[kLoads] = {};
  float4 right[kLoads] = {};
#pragma unroll
  for (int load = 0; load < kLoads; ++load) {
    const int index = (blockIdx.x * kLoads + load) * kThreads + threadIdx.x;
    if (index >= n / 4) continue;
    left[load] = reinterpret_cast<const float4*>(a)[index];
    right[load] = reinterpret_cast<const float4*>(b)[index];
  }
  float sum = 0;
#pragma unroll
  for (int load = 0; load < kLoads; ++load) {
    sum += left[load].x * right[load].x + left[load].y * right[load].y +
           left[load].z * right[load].z + left[load].w * right[load].w;
  }
  const int rest = n / 4 * 4 + threadIdx.x;
  if (blockIdx.x == 0 && rest < n) sum += a[rest] * b[rest];
  sum = warpladder::block_reduce<kThreads>(sum, warpladder::Plus{});
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

void solve(const float* a, const float* b, float* total, void* scratch, int n) {
  constexpr int kTile = 4 * kLoads * kThreads;
  cudaMemsetAsync(total, 0, sizeof(float));
  dot<<<(n + kTile - 1) / kTile, kThreads>>>(a, b, total, n);
}
