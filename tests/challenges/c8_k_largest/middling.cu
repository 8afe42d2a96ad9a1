// Each warp keeps the largest of a stretch, and further launches do the same with what was kept.
#include <cmath>

constexpr int kStretch = 8192;
constexpr int kLoads = 8;

// A warp holds the 32 largest so far, in falling order, and each lane offers it one more.
__device__ float with_offers(float held, float offer) {
  const unsigned lane = threadIdx.x % 32;
  unsigned lanes = __ballot_sync(0xffffffffU, offer > __shfl_sync(0xffffffffU, held, 31));
  for (; lanes != 0; lanes &= lanes - 1) {
    const float taken = __shfl_sync(0xffffffffU, offer, __ffs(static_cast<int>(lanes)) - 1);
    const float above = __shfl_up_sync(0xffffffffU, held, 1);
    if (taken > held) held = lane == 0 ? taken : fminf(taken, above);
  }
  return held;
}

__global__ void keep_largest(const float* values, float* kept, int n, int k) {
  const int first = blockIdx.x * kStretch;
  float held = -INFINITY;
  for (int start = first; start < min(n, first + kStretch); start += 32 * kLoads) {
    float offers[kLoads];
#pragma unroll
    for (int load = 0; load < kLoads; ++load) {
      const int index = start + 32 * load + threadIdx.x;
      offers[load] = index < n ? values[index] : -INFINITY;
    }
#pragma unroll
    for (const float offer : offers) held = with_offers(held, offer);
  }
  if (threadIdx.x < k) kept[blockIdx.x * k + threadIdx.x] = held;
}

void solve(const float* values, float* largest, void* scratch, int n, int k) {
  auto* kept = static_cast<float*>(scratch);
  while (n > kStretch) {
    const int blocks = (n + kStretch - 1) / kStretch;
    keep_largest<<<blocks, 32>>>(values, kept, n, k);
    values = kept;
    n = blocks * k;
    kept += n;
  }
  keep_largest<<<1, 32>>>(values, largest, n, k);
}
