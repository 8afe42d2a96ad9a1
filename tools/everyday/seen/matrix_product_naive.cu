// Multiplies two square matrices. Each thread reads a row and a column from global memory.
#include "../everyday.hpp"

using namespace everyday;

__global__ void multiply_naive(const float* left, const float* right, int side, float* product) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= side || column >= side) return;
  float sum = 0;
  for (int inner = 0; inner < side; ++inner) {
    sum += left[row * side + inner] * right[inner * side + column];
  }
  product[row * side + column] = sum;
}

int main() {
  constexpr int kSide = scaled_side(1200);
  const auto left = random_values<float>(kSide * kSide, -1, 1, 1);
  const auto right = random_values<float>(kSide * kSide, -1, 1, 2);
  const DeviceArray<float> device_left(left), device_right(right), product(kSide * kSide);

  const dim3 block(16, 16);
  const dim3 grid(blocks_for(kSide, 16), blocks_for(kSide, 16));
  timed([&](cudaStream_t stream) {
    multiply_naive<<<grid, block, 0, stream>>>(device_left.get(), device_right.get(), kSide,
                                               product.get());
  });

  return spot_check(kSide * kSide, [&](int index) {
    const int row = index / kSide, column = index % kSide;
    double sum = 0;
    for (int inner = 0; inner < kSide; ++inner) {
      sum += left[row * kSide + inner] * right[inner * kSide + column];
    }
    return is_close(product.read(index), sum, 1e-3);
  });
}
