// Run-length encoding. The pointers are to device memory.
#include <cuda_runtime.h>

void solve(const int* values, int* symbols, int* lengths, int* runs, void* scratch, int n) {
  // Launch your kernels here.
}
