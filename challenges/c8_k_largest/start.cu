// The k largest. The pointers are to device memory.
#include <cuda_runtime.h>

void solve(const float* values, float* largest, void* scratch, int n, int k) {
  // Launch your kernels here.
}
