// A thread for each row.
__global__ void multiply(const int* offsets, const int* columns, const float* values,
                         const float* x, float* y, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
    sum += values[entry] * x[columns[entry]];
  }
  y[row] = sum;
}

void solve(const int* offsets, const int* columns, const float* values, const float* x, float* y,
           int rows) {
  multiply<<<(rows + 255) / 256, 256>>>(offsets, columns, values, x, y, rows);
}
