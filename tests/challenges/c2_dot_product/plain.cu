// A product for each thread, and a tree with interleaved addresses.
__global__ void dot(const float* a, const float* b, float* total, int n) {
  __shared__ float partial[256];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = index < n ? a[index] * b[index] : 0;
  for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * stride) == 0) partial[threadIdx.x] += partial[threadIdx.x + stride];
  }
  if (threadIdx.x == 0) atomicAdd(total, partial[0]);
}

void solve(const float* a, const float* b, float* total, void* scratch, int n) {
  cudaMemsetAsync(total, 0, sizeof(float));
  dot<<<(n + 255) / 256, 256>>>(a, b, total, n);
}
