// Each thread sums 16 values (four int4) up as first/last run start and best gap; block_scan joins
// them, then one block joins the blocks.
#include <cuda_runtime.h>

#include <warpladder/block_scan.cuh>

struct Starts {
  int first, last, best;
};  // first < 0: no run starts here
struct Join {
  __device__ Starts operator()(Starts a, Starts b) const {
    if (a.first < 0) return b;
    if (b.first < 0) return a;
    return {a.first, b.last, max(max(a.best, b.best), b.first - a.last)};
  }
};

__global__ void pieces(const int* values, Starts* parts, int n) {
  int at = (blockIdx.x * 256 + threadIdx.x) * 16;
  unsigned mask = 0;
  if (at + 16 <= n) {
    int4 w[4];
#pragma unroll
    for (int k = 0; k < 4; ++k) w[k] = ((const int4*)(values + at))[k];
    int before = at ? values[at - 1] : ~values[0];
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      int4 v = w[k];
      mask |= ((v.x != before) | (v.y != v.x) << 1 | (v.z != v.y) << 2 | (v.w != v.z) << 3)
              << 4 * k;
      before = v.w;
    }
  } else {
    for (int i = at; i < n; ++i) mask |= (i == 0 || values[i] != values[i - 1]) << (i - at);
  }
  Starts s{-1, -1, 0};
  if (mask) s.first = s.last = at + __ffs(mask) - 1;
  for (mask &= mask - 1; mask; mask &= mask - 1) {
    int next = at + __ffs(mask) - 1;
    s.best = max(s.best, next - s.last);
    s.last = next;
  }
  s = warpladder::block_scan<256>(s, Join{});
  if (threadIdx.x == 255) parts[blockIdx.x] = s;
}

__global__ void finish(const Starts* parts, int count, int* longest, int n) {
  int each = (count + 1023) / 1024;
  Starts s{-1, -1, 0};
  for (int i = threadIdx.x * each; i < (threadIdx.x + 1) * each && i < count; ++i)
    s = Join{}(s, parts[i]);
  s = warpladder::block_scan<1024>(s, Join{});
  if (threadIdx.x == 1023) *longest = max(s.best, n - s.last);
}

void solve(const int* values, int* longest, void* scratch, int n) {
  int blocks = (n + 4095) / 4096;
  pieces<<<blocks, 256>>>(values, (Starts*)scratch, n);
  finish<<<1, 1024>>>((Starts*)scratch, blocks, longest, n);
}
