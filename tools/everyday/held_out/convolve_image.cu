// Convolves an image with a 7 x 7 mask in constant memory. Pixels are read from global memory, and
// those beyond the edge count as zero.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kRadius = 3;
constexpr int kSpan = 2 * kRadius + 1;

__constant__ float mask[kSpan * kSpan];

__global__ void convolve(const float* image, int width, int height, float* result) {
  const int x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int down = 0; down < kSpan; ++down) {
    for (int across = 0; across < kSpan; ++across) {
      const int row = y + down - kRadius, column = x + across - kRadius;
      if (row >= 0 && row < height && column >= 0 && column < width) {
        sum += mask[down * kSpan + across] * image[row * width + column];
      }
    }
  }
  result[y * width + x] = sum;
}

int main() {
  constexpr int kWidth = scaled_side(3840), kHeight = scaled_side(2160);
  const auto image = random_values<float>(kWidth * kHeight, 0, 1, 1);
  const auto weights = random_values<float>(kSpan * kSpan, -1, 1, 2);
  require(cudaMemcpyToSymbol(mask, weights.data(), weights.size() * sizeof(float)));
  const DeviceArray<float> device_image(image), result(image.size());

  const dim3 block(32, 8);
  const dim3 grid(blocks_for(kWidth, 32), blocks_for(kHeight, 8));
  timed([&](cudaStream_t stream) {
    convolve<<<grid, block, 0, stream>>>(device_image.get(), kWidth, kHeight, result.get());
  });

  return spot_check(kWidth * kHeight, [&](int pixel) {
    double sum = 0;
    for (int tap = 0; tap < kSpan * kSpan; ++tap) {
      const int row = pixel / kWidth + tap / kSpan - kRadius;
      const int column = pixel % kWidth + tap % kSpan - kRadius;
      if (row < 0 || row >= kHeight || column < 0 || column >= kWidth) continue;
      sum += weights[tap] * image[row * kWidth + column];
    }
    return is_close(result.read(pixel), sum);
  });
}
