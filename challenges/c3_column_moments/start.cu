// Each column's mean and variance. The pointers are to device memory.
#include <cuda_runtime.h>

void solve(const float* input, float* mean, float* variance, void* scratch, int rows, int columns) {
  // Launch your kernels here.
}
