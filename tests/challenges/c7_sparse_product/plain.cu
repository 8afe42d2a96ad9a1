// A warp for each row.
#include <warpladder/operators.cuh>
#include <warpladder/warp_reduce.cuh>

__global__ void multiply(const int* offsets, const int* columns, const float* values,
                         const float* x, float* y, int rows) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (row >= rows) return;
  float sum = 0;
  for (int entry = offsets[row] + threadIdx.x % 32; entry < offsets[row + 1]; entry += 32) {
    sum += values[entry] * x[columns[entry]];
  }
  sum = warpladder::warp_reduce(sum, warpladder::Plus{});
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y,
           int rows) {
  multiply<<<(rows + 7) / 8, 256>>>(offsets, columns, values, x, y, rows);
}
