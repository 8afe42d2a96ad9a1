// Turns a colour image grey, with a block of one thread for each pixel, as first programs often do.
#include "../everyday.hpp"

using namespace everyday;

__host__ __device__ inline unsigned char brightness(uchar4 colour) {
  return (77 * colour.x + 150 * colour.y + 29 * colour.z) >> 8;
}

__global__ void to_grey(const uchar4* image, unsigned char* grey) {
  const unsigned pixel = blockIdx.y * gridDim.x + blockIdx.x;
  grey[pixel] = brightness(image[pixel]);
}

int main() {
  constexpr int kWidth = scaled_side(1280), kHeight = scaled_side(720);
  Random random(1);
  const auto channel = [&] { return static_cast<unsigned char>(random.below(256)); };
  std::vector<uchar4> image(kWidth * kHeight);
  for (uchar4& colour : image) colour = {channel(), channel(), channel(), 255};
  const DeviceArray<uchar4> device_image(image);
  const DeviceArray<unsigned char> grey(image.size());

  timed([&](cudaStream_t stream) {
    to_grey<<<dim3(kWidth, kHeight), 1, 0, stream>>>(device_image.get(), grey.get());
  });

  return spot_check(kWidth * kHeight,
                    [&](int pixel) { return grey.read(pixel) == brightness(image[pixel]); });
}
