// Follows many starting points through the Lorenz equations, with the midpoint method.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kSteps = 500;
constexpr float kStep = 0.001F;

__host__ __device__ inline float3 slope(float3 at) {
  return make_float3(10 * (at.y - at.x), at.x * (28 - at.z) - at.y, at.x * at.y - 8.0F / 3 * at.z);
}

__host__ __device__ inline float3 moved(float3 from, float3 direction, float time) {
  return make_float3(from.x + time * direction.x, from.y + time * direction.y,
                     from.z + time * direction.z);
}

__host__ __device__ inline float3 follow(float3 point, int steps) {
  for (int step = 0; step < steps; ++step) {
    point = moved(point, slope(moved(point, slope(point), kStep / 2)), kStep);
  }
  return point;
}

__global__ void follow_all(const float3* starts, int count, int steps, float3* ends) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) ends[index] = follow(starts[index], steps);
}

int main() {
  constexpr int kCount = scaled(1'500'000);
  Random random(1);
  std::vector<float3> starts(kCount);
  for (float3& start : starts)
    start = {random.real(1, 10), random.real(1, 10), random.real(10, 30)};
  const DeviceArray<float3> device_starts(starts), ends(kCount);

  timed([&](cudaStream_t stream) {
    follow_all<<<blocks_for(kCount, 128), 128, 0, stream>>>(device_starts.get(), kCount, kSteps,
                                                            ends.get());
  });

  return spot_check(kCount, [&](int index) {
    const float3 got = ends.read(index), expected = follow(starts[index], kSteps);
    return is_close(got.x, expected.x, 2e-3) && is_close(got.z, expected.z, 2e-3);
  });
}
