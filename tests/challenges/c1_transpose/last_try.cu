// 32 x 32 tiles turned in padded shared memory, four elements for each thread.
#include <cuda_runtime.h>

__global__ void transpose(const float* input, float* output, int rows, int columns) {
  __shared__ float tile[32][33];
  int c0 = blockIdx.x * 32, r0 = blockIdx.y * 32, x = threadIdx.x;
  for (int k = 0; k < 32; k += 8) {
    int y = threadIdx.y + k;
    if (r0 + y < rows && c0 + x < columns) tile[y][x] = input[(size_t)(r0 + y) * columns + c0 + x];
  }
  __syncthreads();
  for (int k = 0; k < 32; k += 8) {
    int y = threadIdx.y + k;
    if (c0 + y < columns && r0 + x < rows) output[(size_t)(c0 + y) * rows + r0 + x] = tile[x][y];
  }
}

void solve(const float* input, float* output, int rows, int columns) {
  transpose<<<dim3((columns + 31) / 32, (rows + 31) / 32), dim3(32, 8)>>>(input, output, rows,
                                                                          columns);
}
