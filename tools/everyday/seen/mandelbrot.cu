// Draws a part of the Mandelbrot set's edge: for each pixel, the steps until its orbit escapes.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kMostSteps = 500;
constexpr float kLeft = -0.875F, kTop = 0.0625F, kSpan = 0.25F;

// The explicit fmaf makes the host round as the GPU does, which matters in a chaotic orbit.
__host__ __device__ inline int escape_time(unsigned column, unsigned row, float pitch) {
  const float real = fmaf(static_cast<float>(column), pitch, kLeft);
  const float imaginary = fmaf(static_cast<float>(row), pitch, kTop);
  float x = 0, y = 0;
  int steps = 0;
  while (steps < kMostSteps && fmaf(x, x, y * y) <= 4) {
    const float next_x = fmaf(x, x, fmaf(-y, y, real));
    y = fmaf(2 * x, y, imaginary);
    x = next_x;
    ++steps;
  }
  return steps;
}

__global__ void draw_mandelbrot(int side, float pitch, int* image) {
  const unsigned column = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < side && row < side) image[row * side + column] = escape_time(column, row, pitch);
}

int main() {
  constexpr int kSide = scaled_side(2048);
  constexpr float kPitch = kSpan / kSide;
  const DeviceArray<int> image(kSide * kSide);

  const dim3 block(16, 16);
  const dim3 grid(blocks_for(kSide, 16), blocks_for(kSide, 16));
  timed([&](cudaStream_t stream) {
    draw_mandelbrot<<<grid, block, 0, stream>>>(kSide, kPitch, image.get());
  });

  return spot_check(kSide * kSide, [&](int pixel) {
    return image.read(pixel) == escape_time(pixel % kSide, pixel / kSide, kPitch);
  });
}
