// One thread for each value: the thread at a run's start walks to its end, then one atomicMax.
#include <cuda_runtime.h>

__global__ void walk(const int* values, int* longest, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || (i > 0 && values[i - 1] == values[i])) return;
  int j = i + 1;
  while (j < n && values[j] == values[i]) ++j;
  atomicMax(longest, j - i);
}

void solve(const int* values, int* longest, void* scratch, int n) {
  cudaMemset(longest, 0, sizeof(int));
  walk<<<(n + 255) / 256, 256>>>(values, longest, n);
}
