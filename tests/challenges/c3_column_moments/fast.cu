// Each thread adds up a band of one column, as distances from that column's first value.
constexpr int kThreads = 128;
constexpr int kBand = 64;
constexpr int kLoads = 16;

__global__ void add_bands(const float* input, double* sums, int rows, int columns) {
  const int column = blockIdx.x * kThreads + threadIdx.x;
  if (column >= columns) return;
  const float centre = input[column];
  const int end = min(rows, static_cast<int>(blockIdx.y + 1) * kBand);
  float sum = 0;
  float squares = 0;
#pragma unroll 1
  for (int row = blockIdx.y * kBand; row < end; row += kLoads) {
    float held[kLoads];
#pragma unroll
    for (int load = 0; load < kLoads; ++load) {
      held[load] = row + load < end ? input[(row + load) * columns + column] : centre;
    }
#pragma unroll
    for (const float value : held) {
      sum += value - centre;
      squares += (value - centre) * (value - centre);
    }
  }
  atomicAdd(&sums[column], sum);
  atomicAdd(&sums[columns + column], squares);
}

__global__ void finish(const float* input, const double* sums, float* mean, float* variance,
                       int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  const double offset = sums[column] / rows;
  mean[column] = static_cast<float>(input[column] + offset);
  variance[column] = static_cast<float>(sums[columns + column] / rows - offset * offset);
}

void solve(const float* input, float* mean, float* variance, void* scratch, int rows, int columns) {
  auto* sums = static_cast<double*>(scratch);
  cudaMemsetAsync(sums, 0, 2 * sizeof(double) * columns);
  const dim3 grid((columns + kThreads - 1) / kThreads, (rows + kBand - 1) / kBand);
  add_bands<<<grid, kThreads>>>(input, sums, rows, columns);
  finish<<<grid.x, kThreads>>>(input, sums, mean, variance, rows, columns);
}
