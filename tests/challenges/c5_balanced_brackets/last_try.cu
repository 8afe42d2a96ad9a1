// Each thread loads 64 bytes as uint4, and gets depth and lowest depth with bit tricks and __dp4a;
// block_scan joins them.
#include <cuda_runtime.h>

#include <warpladder/block_scan.cuh>

struct Pair {
  int close, open;
};
struct Join {
  __device__ Pair operator()(Pair a, Pair b) const {
    int m = min(a.open, b.close);
    return {a.close + b.close - m, a.open + b.open - m};
  }
};

__device__ void step(unsigned word, int& depth, int& low) {
  unsigned t = (word ^ 0x28282828u) & 0xfefefefeu;               // a zero byte for each bracket
  unsigned is = ~(((t >> 1) + 0x7f7f7f7fu) >> 7) & 0x01010101u;  // 1 for each bracket
  int d = is + (is & word) * 0xfeu;                              // +1 for (, -1 for )
  low = min(low, __dp4a(d, 0x00000001, depth));
  low = min(low, __dp4a(d, 0x00000101, depth));
  low = min(low, __dp4a(d, 0x00010101, depth));
  depth = __dp4a(d, 0x01010101, depth);
  low = min(low, depth);
}

__global__ void pieces(const char* text, Pair* parts, int n) {
  long long first = (blockIdx.x * 256LL + threadIdx.x) * 64;
  Pair p{0, 0};
  int depth = 0, low = 0;
  if (first + 64 <= n) {
    uint4 v[4];
#pragma unroll
    for (int k = 0; k < 4; ++k) v[k] = ((const uint4*)(text + first))[k];
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      step(v[k].x, depth, low);
      step(v[k].y, depth, low);
      step(v[k].z, depth, low);
      step(v[k].w, depth, low);
    }
  } else {
    for (long long i = first; i < n; ++i) step((unsigned char)text[i], depth, low);
  }
  p = {-low, depth - low};
  p = warpladder::block_scan<256>(p, Join{});
  if (threadIdx.x == 255) parts[blockIdx.x] = p;
}

__global__ void finish(const Pair* parts, int count, int* unmatched) {
  int each = (count + 255) / 256;
  Pair p{0, 0};
  for (int i = threadIdx.x * each; i < (threadIdx.x + 1) * each && i < count; ++i)
    p = Join{}(p, parts[i]);
  p = warpladder::block_scan<256>(p, Join{});
  if (threadIdx.x == 255) {
    unmatched[0] = p.close;
    unmatched[1] = p.open;
  }
}

void solve(const char* text, int* unmatched, void* scratch, int n) {
  int blocks = (n + 16383) / 16384;
  pieces<<<blocks, 256>>>(text, (Pair*)scratch, n);
  finish<<<1, 256>>>((Pair*)scratch, blocks, unmatched);
}
