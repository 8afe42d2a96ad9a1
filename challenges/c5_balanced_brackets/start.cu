// Balanced brackets. The pointers are to device memory.
#include <cuda_runtime.h>

void solve(const char* text, int* unmatched, void* scratch, int n) {
  // Launch your kernels here.
}
