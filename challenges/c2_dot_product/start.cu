// Dot product. The pointers are to device memory.
#include <cuda_runtime.h>

void solve(const float* a, const float* b, float* total, void* scratch, int n) {
  // Launch your kernels here.
}
