// A tile in shared memory, with no padding, and four elements for each thread.
__global__ void transpose(const float* input, float* output, int rows, int columns) {
  __shared__ float tile[32][32];
  const int top = blockIdx.y * 32;
  const int left = blockIdx.x * 32;
  const int x = threadIdx.x;
#pragma unroll
  for (int step = 0; step < 4; ++step) {
    const int y = threadIdx.y + 8 * step;
    if (top + y < rows && left + x < columns) tile[y][x] = input[(top + y) * columns + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < 4; ++step) {
    const int y = threadIdx.y + 8 * step;
    if (left + y < columns && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
  }
}

void solve(const float* input, float* output, int rows, int columns) {
  const dim3 grid((columns + 31) / 32, (rows + 31) / 32);
  transpose<<<grid, dim3(32, 8)>>>(input, output, rows, columns);
}
