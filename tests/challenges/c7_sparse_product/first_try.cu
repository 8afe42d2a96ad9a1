// One thread for each row.
#include <cuda_runtime.h>

__global__ void product(const int* offsets, const int* columns, const float* values, const float* x,
                        float* y, int rows) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float sum = 0;
  for (int i = offsets[r]; i < offsets[r + 1]; ++i) sum += values[i] * x[columns[i]];
  y[r] = sum;
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y,
           int rows) {
  product<<<(rows + 255) / 256, 256>>>(offsets, columns, values, x, y, rows);
}
