// Multiplies many pairs of 3 x 3 matrices, with a block of nine threads for each pair.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kSide = 3;
constexpr int kEntries = kSide * kSide;

__global__ void compose(const float* left, const float* right, float* products) {
  const unsigned first = blockIdx.x * kEntries;
  const unsigned row = threadIdx.y, column = threadIdx.x;
  float sum = 0;
  for (int inner = 0; inner < kSide; ++inner) {
    sum += left[first + row * kSide + inner] * right[first + inner * kSide + column];
  }
  products[first + row * kSide + column] = sum;
}

int main() {
  constexpr int kPairs = scaled(400'000);
  const auto left = random_values<float>(kPairs * kEntries, -1, 1, 1);
  const auto right = random_values<float>(kPairs * kEntries, -1, 1, 2);
  const DeviceArray<float> device_left(left), device_right(right), products(left.size());

  timed([&](cudaStream_t stream) {
    compose<<<kPairs, dim3(kSide, kSide), 0, stream>>>(device_left.get(), device_right.get(),
                                                       products.get());
  });

  return spot_check(kPairs * kEntries, [&](int index) {
    const int first = index - index % kEntries, row = index % kEntries / kSide,
              column = index % kSide;
    double sum = 0;
    for (int inner = 0; inner < kSide; ++inner) {
      sum += left[first + row * kSide + inner] * right[first + inner * kSide + column];
    }
    return is_close(products.read(index), sum);
  });
}
