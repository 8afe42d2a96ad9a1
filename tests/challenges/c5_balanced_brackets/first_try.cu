// Each thread walks 64 bytes one by one to a (close, open) pair; block_scan joins them, and one
// block joins the blocks.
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

__global__ void pieces(const char* text, Pair* parts, int n) {
  long long first = (blockIdx.x * 256LL + threadIdx.x) * 64;
  Pair p{0, 0};
  for (long long i = first; i < first + 64 && i < n; ++i) {
    char c = text[i];
    if (c == '(')
      ++p.open;
    else if (c == ')') {
      if (p.open)
        --p.open;
      else
        ++p.close;
    }
  }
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
