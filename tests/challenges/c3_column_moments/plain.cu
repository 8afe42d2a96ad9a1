// A thread for each column, which it reads twice.
__global__ void moments(const float* input, float* mean, float* variance, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  double sum = 0;
  for (int row = 0; row < rows; ++row) sum += input[row * columns + column];
  const float centre = static_cast<float>(sum / rows);
  float squares = 0;
  for (int row = 0; row < rows; ++row) {
    const float distance = input[row * columns + column] - centre;
    squares += distance * distance;
  }
  mean[column] = centre;
  variance[column] = squares / rows;
}

void solve(const float* input, float* mean, float* variance, void* scratch, int rows, int columns) {
  moments<<<(columns + 63) / 64, 64>>>(input, mean, variance, rows, columns);
}
