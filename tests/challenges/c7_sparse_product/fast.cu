// A block multiplies the entries of its rows side by side, and then a thread adds up each row.
constexpr int kThreads = 128;
constexpr int kLoads = 9;
constexpr int kPart = kThreads * kLoads;

__global__ void multiply(const int* offsets, const int* columns, const float* values,
                         const float* x, float* y, int rows) {
  __shared__ float products[kPart];
  const int top = blockIdx.x * kThreads;
  const int row = top + threadIdx.x;
  const int own_first = offsets[min(row, rows)];
  const int own_end = offsets[min(row + 1, rows)];
  const int end = offsets[min(top + kThreads, rows)];
  float sum = 0;
  for (int first = offsets[top]; first < end; first += kPart) {
    int held_columns[kLoads];
    float held_values[kLoads];
#pragma unroll
    for (int load = 0; load < kLoads; ++load) {
      const int entry = min(first + load * kThreads + static_cast<int>(threadIdx.x), end - 1);
      held_columns[load] = columns[entry];
      held_values[load] = values[entry];
    }
#pragma unroll
    for (int load = 0; load < kLoads; ++load) {
      products[load * kThreads + threadIdx.x] = held_values[load] * x[held_columns[load]];
    }
    __syncthreads();
    for (int at = max(own_first - first, 0); at < min(own_end - first, kPart); ++at) {
      sum += products[at];
    }
    __syncthreads();
  }
  if (row < rows) y[row] = sum;
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y,
           int rows) {
  multiply<<<(rows + kThreads - 1) / kThreads, kThreads>>>(offsets, columns, values, x, y, rows);
}
