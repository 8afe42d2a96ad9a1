// A thread for each element. Its loads coalesce, and its stores do not.
__global__ void transpose(const float* input, float* output, int rows, int columns) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < rows * columns) output[index % columns * rows + index / columns] = input[index];
}

void solve(const float* input, float* output, int rows, int columns) {
  transpose<<<(rows * columns + 255) / 256, 256>>>(input, output, rows, columns);
}
