// Transposes a matrix with one thread for each element, straight from global memory to global
// memory.
#include "../everyday.hpp"

using namespace everyday;

__global__ void transpose(const float* input, int rows, int columns, float* output) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) output[column * rows + row] = input[row * columns + column];
}

int main() {
  constexpr int kRows = scaled_side(4000), kColumns = scaled_side(5000);
  const auto matrix = random_values<float>(kRows * kColumns, -1, 1, 1);
  const DeviceArray<float> input(matrix), output(matrix.size());

  const dim3 block(32, 8);
  const dim3 grid(blocks_for(kColumns, 32), blocks_for(kRows, 8));
  timed([&](cudaStream_t stream) {
    transpose<<<grid, block, 0, stream>>>(input.get(), kRows, kColumns, output.get());
  });

  return spot_check(kRows * kColumns, [&](int index) {
    return output.read(index % kColumns * kRows + index / kColumns) == matrix[index];
  });
}
