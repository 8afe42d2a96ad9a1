// A sparse matrix times a vector. The pointers are to device memory.
#include <cuda_runtime.h>

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y,
           int rows) {
  // Launch your kernels here.
}
