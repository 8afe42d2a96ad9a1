// The longest run. The pointers are to device memory.
#include <cuda_runtime.h>

void solve(const int* values, int* longest, void* scratch, int n) {
  // Launch your kernels here.
}
