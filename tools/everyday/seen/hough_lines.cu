// The Hough transform of an image's edge points. A block takes one angle, and counts the votes for
// each line's distance from the origin in shared memory.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kImageSide = 512;
constexpr int kDistances = 3 * kImageSide;

__host__ __device__ inline int distance_bin(float2 point, float2 normal) {
  return static_cast<int>(fmaf(point.x, normal.x, fmaf(point.y, normal.y, kImageSide)));
}

__global__ void vote_for_lines(const float2* points, int count, const float2* normals, int* votes) {
  __shared__ int bins[kDistances];
  for (unsigned bin = threadIdx.x; bin < kDistances; bin += blockDim.x) bins[bin] = 0;
  __syncthreads();
  const float2 normal = normals[blockIdx.x];
  for (unsigned index = threadIdx.x; index < count; index += blockDim.x) {
    atomicAdd(&bins[distance_bin(points[index], normal)], 1);
  }
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < kDistances; bin += blockDim.x) {
    votes[blockIdx.x * kDistances + bin] = bins[bin];
  }
}

int main() {
  constexpr int kPoints = scaled_side(60'000), kAngles = scaled_side(1440);
  Random random(1);
  std::vector<float2> points(kPoints), normals(kAngles);
  for (float2& point : points)
    point = {random.real(0, kImageSide - 1), random.real(0, kImageSide - 1)};
  for (int angle = 0; angle < kAngles; ++angle) {
    const float radians = 3.1415927F * static_cast<float>(angle) / kAngles;
    normals[angle] = {std::cos(radians), std::sin(radians)};
  }
  const DeviceArray<float2> device_points(points), device_normals(normals);
  const DeviceArray<int> votes(kAngles * kDistances);

  timed([&](cudaStream_t stream) {
    vote_for_lines<<<kAngles, 256, 0, stream>>>(device_points.get(), kPoints, device_normals.get(),
                                                votes.get());
  });

  return spot_check(kAngles, [&](int angle) {
    std::vector<int> expected(kDistances);
    for (const float2& point : points) ++expected[distance_bin(point, normals[angle])];
    return votes.read(angle * kDistances, kDistances) == expected;
  });
}
