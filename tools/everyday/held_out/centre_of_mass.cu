// The centre of mass of points in a plane. Each warp sums its points by shuffles, and adds the sums
// to three totals.
#include "../everyday.hpp"

using namespace everyday;

__device__ inline float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

__global__ void add_moments(const float2* points, const float* masses, float* totals) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const float2 point = points[index];
  const float mass = masses[index];
  const float x = warp_sum(mass * point.x), y = warp_sum(mass * point.y), weight = warp_sum(mass);
  if (threadIdx.x % 32 == 0) {
    atomicAdd(&totals[0], x);
    atomicAdd(&totals[1], y);
    atomicAdd(&totals[2], weight);
  }
}

int main() {
  constexpr int kCount = scaled(1 << 22);
  Random random(1);
  std::vector<float2> points(kCount);
  for (float2& point : points) point = {random.real(0, 4), random.real(-3, 1)};
  const auto masses = random_values<float>(kCount, 0.5, 1.5, 2);
  const DeviceArray<float2> device_points(points);
  const DeviceArray<float> device_masses(masses), totals(std::vector<float>(3));

  timed([&](cudaStream_t stream) {
    add_moments<<<kCount / 256, 256, 0, stream>>>(device_points.get(), device_masses.get(),
                                                  totals.get());
  });

  double x = 0, y = 0, mass = 0;
  for (int index = 0; index < kCount; ++index) {
    x += masses[index] * points[index].x;
    y += masses[index] * points[index].y;
    mass += masses[index];
  }
  const std::vector<float> got = totals.read(0, 3);
  return is_close(got[0], x, 1e-3) && is_close(got[1], y, 1e-3) && is_close(got[2], mass, 1e-3) ? 0
                                                                                                : 1;
}
