// One thread for each element: coalesced loads, scattered stores.
#include <cuda_runtime.h>

__global__ void transpose(const float* input, float* output, int rows, int columns) {
  int c = blockIdx.x * 32 + threadIdx.x, r = blockIdx.y * 8 + threadIdx.y;
  if (r < rows && c < columns) output[(size_t)c * rows + r] = input[(size_t)r * columns + c];
}

void solve(const float* input, float* output, int rows, int columns) {
  transpose<<<dim3((columns + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(input, output, rows,
                                                                        columns);
}
