// A padded tile, of which each thread has eight loads in flight.
constexpr int kSide = 64;
constexpr int kThreads = 512;
constexpr int kRowsAtOnce = kThreads / kSide;

__global__ void transpose(const float* input, float* output, int rows, int columns) {
  __shared__ float tile[kSide][kSide + 1];
  // Neighbouring blocks write neighbouring pieces of a row.
  const int top = blockIdx.x * kSide;
  const int left = blockIdx.y * kSide;
  const int x = threadIdx.x % kSide;
  const int first = threadIdx.x / kSide;

  float held[kSide / kRowsAtOnce];
#pragma unroll
  for (int step = 0; step < kSide / kRowsAtOnce; ++step) {
    const int row = top + first + step * kRowsAtOnce;
    held[step] = row < rows && left + x < columns ? input[row * columns + left + x] : 0;
  }
#pragma unroll
  for (int step = 0; step < kSide / kRowsAtOnce; ++step) {
    tile[first + step * kRowsAtOnce][x] = held[step];
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < kSide / kRowsAtOnce; ++step) {
    const int y = first + step * kRowsAtOnce;
    if (left + y < columns && top + x < rows) output[(left + y) * rows + top + x] = tile[x][y];
  }
}

void solve(const float* input, float* output, int rows, int columns) {
  const dim3 grid((rows + kSide - 1) / kSide, (columns + kSide - 1) / kSide);
  transpose<<<grid, kThreads>>>(input, output, rows, columns);
}
