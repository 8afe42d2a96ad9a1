// A block takes 256 rows: coalesced products go into a shared tile, then each thread adds its own
// row.
#include <cuda_runtime.h>

constexpr int kTile = 2048;
__global__ void product(const int* offsets, const int* columns, const float* values, const float* x,
                        float* y, int rows) {
  __shared__ float tile[kTile];
  int r0 = blockIdx.x * 256, r = r0 + threadIdx.x;
  int begin = offsets[r0], end = offsets[min(r0 + 256, rows)];
  int from = offsets[min(r, rows)], to = offsets[min(r + 1, rows)];
  float sum = 0;
  for (int base = begin; base < end; base += kTile) {
#pragma unroll
    for (int k = 0; k < kTile / 256; ++k) {
      int i = base + k * 256 + threadIdx.x;
      if (i < end) tile[i - base] = values[i] * x[columns[i]];
    }
    __syncthreads();
    for (int i = max(from, base); i < min(to, base + kTile); ++i) sum += tile[i - base];
    __syncthreads();
  }
  if (r < rows) y[r] = sum;
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y,
           int rows) {
  product<<<(rows + 255) / 256, 256>>>(offsets, columns, values, x, y, rows);
}
