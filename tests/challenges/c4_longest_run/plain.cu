// The thread at the start of each run walks to its end.
__global__ void walk_runs(const int* values, int* longest, int n) {
  const int start = blockIdx.x * blockDim.x + threadIdx.x;
  if (start >= n || (start > 0 && values[start - 1] == values[start])) return;
  int end = start + 1;
  while (end < n && values[end] == values[start]) ++end;
  atomicMax(longest, end - start);
}

void solve(const int* values, int* longest, void* scratch, int n) {
  cudaMemsetAsync(longest, 0, sizeof(int));
  walk_runs<<<(n + 255) / 256, 256>>>(values, longest, n);
}
