// Transpose. The pointers are to device memory.
#include <cuda_runtime.h>

void solve(const float* input, float* output, int rows, int columns) {
  // Launch your kernels here.
}
