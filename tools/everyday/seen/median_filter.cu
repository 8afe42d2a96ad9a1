// A 5 x 5 median filter on a grey image. Each thread sorts its window by insertion in a local
// array.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kSpan = 5;
constexpr int kWindow = kSpan * kSpan;

__global__ void filter_median(const unsigned char* image, int width, int height,
                              unsigned char* filtered) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int window[kWindow];
  for (int count = 0; count < kWindow; ++count) {
    const int value = image[(y + count / kSpan) * (width + kSpan - 1) + x + count % kSpan];
    int place = count;
    for (; place > 0 && window[place - 1] > value; --place) window[place] = window[place - 1];
    window[place] = value;
  }
  filtered[y * width + x] = window[kWindow / 2];
}

int main() {
  constexpr int kWidth = scaled_side(1920), kHeight = scaled_side(1080);
  constexpr int kPaddedWidth = kWidth + kSpan - 1, kPaddedHeight = kHeight + kSpan - 1;
  const auto image = random_values<unsigned char>(kPaddedWidth * kPaddedHeight, 0, 256, 1);
  const DeviceArray<unsigned char> device_image(image), filtered(kWidth * kHeight);

  const dim3 block(16, 16);
  const dim3 grid(blocks_for(kWidth, 16), blocks_for(kHeight, 16));
  timed([&](cudaStream_t stream) {
    filter_median<<<grid, block, 0, stream>>>(device_image.get(), kWidth, kHeight, filtered.get());
  });

  return spot_check(kWidth * kHeight, [&](int pixel) {
    const int x = pixel % kWidth, y = pixel / kWidth, median = filtered.read(pixel);
    int below = 0, above = 0;
    for (int index = 0; index < kWindow; ++index) {
      const int value = image[(y + index / kSpan) * kPaddedWidth + x + index % kSpan];
      below += value < median ? 1 : 0;
      above += value > median ? 1 : 0;
    }
    return below <= kWindow / 2 && above <= kWindow / 2;
  });
}
