// Adds a multiple of one long vector to another, in place: y = a x + y.
#include "../everyday.hpp"

using namespace everyday;

__global__ void saxpy(int count, float factor, const float* x, float* y) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) y[index] = factor * x[index] + y[index];
}

int main() {
  constexpr int kCount = scaled(24'000'000);
  constexpr float kFactor = 2.5F;
  const auto x = random_values<float>(kCount, -1, 1, 1);
  const auto y = random_values<float>(kCount, -1, 1, 2);
  const DeviceArray<float> device_x(x), device_y(y);

  timed([&](cudaStream_t stream) {
    saxpy<<<blocks_for(kCount, 256), 256, 0, stream>>>(kCount, kFactor, device_x.get(),
                                                       device_y.get());
  });

  return spot_check(kCount, [&](int index) {
    return is_close(device_y.read(index), kFactor * x[index] + y[index]);
  });
}
