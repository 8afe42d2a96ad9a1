// The acceleration of many light stars towards some heavy bodies, which pass through shared memory.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kBlockSize = 128;
constexpr float kSoftening = 0.01F;

__global__ void accelerate(const float4* stars, const float4* bodies, int body_count,
                           float4* accelerations) {
  __shared__ float4 tile[kBlockSize];
  const unsigned index = blockIdx.x * kBlockSize + threadIdx.x;
  const float4 star = stars[index];
  float x = 0, y = 0, z = 0;
  for (int first = 0; first < body_count; first += kBlockSize) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
    for (int other = 0; other < kBlockSize; ++other) {
      const float4 body = tile[other];
      const float dx = body.x - star.x, dy = body.y - star.y, dz = body.z - star.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + kSoftening);
      const float pull = body.w * inverse * inverse * inverse;
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    __syncthreads();
  }
  accelerations[index] = make_float4(x, y, z, 0);
}

int main() {
  constexpr int kStars = scaled(1 << 18), kBodies = 1024;
  Random random(1);
  std::vector<float4> stars(kStars), bodies(kBodies);
  for (float4& star : stars) star = {random.real(-1, 1), random.real(-1, 1), random.real(-1, 1), 0};
  for (float4& body : bodies) {
    body = {random.real(-1, 1), random.real(-1, 1), random.real(-1, 1), random.real(0.01F, 0.02F)};
  }
  const DeviceArray<float4> device_stars(stars), device_bodies(bodies), accelerations(kStars);

  timed([&](cudaStream_t stream) {
    accelerate<<<kStars / kBlockSize, kBlockSize, 0, stream>>>(
        device_stars.get(), device_bodies.get(), kBodies, accelerations.get());
  });

  return spot_check(kStars, [&](int index) {
    const float4 star = stars[index];
    double x = 0;
    for (const float4& body : bodies) {
      const double dx = body.x - star.x, dy = body.y - star.y, dz = body.z - star.z;
      x += dx * body.w * std::pow(dx * dx + dy * dy + dz * dz + kSoftening, -1.5);
    }
    return is_close(accelerations.read(index).x, x, 1e-3);
  });
}
