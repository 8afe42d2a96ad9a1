// The update step of k-means: the sum and the number of the points in each cluster. Each block
// gathers its own sums in shared memory first.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kClusters = 16;
constexpr int kSums = 3 * kClusters;

__global__ void sum_clusters(const float2* points, const int* labels, int count, float* sums) {
  __shared__ float block_sums[kSums];
  if (threadIdx.x < kSums) block_sums[threadIdx.x] = 0;
  __syncthreads();
  const unsigned stride = gridDim.x * blockDim.x;
  for (unsigned index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += stride) {
    const float2 point = points[index];
    float* cluster = &block_sums[3 * labels[index]];
    atomicAdd(&cluster[0], point.x);
    atomicAdd(&cluster[1], point.y);
    atomicAdd(&cluster[2], 1.0F);
  }
  __syncthreads();
  if (threadIdx.x < kSums) atomicAdd(&sums[threadIdx.x], block_sums[threadIdx.x]);
}

int main() {
  constexpr int kCount = scaled(8'000'000);
  Random random(1);
  std::vector<float2> points(kCount);
  for (float2& point : points) point = {random.real(0, 1), random.real(0, 1)};
  const auto labels = random_values<int>(kCount, 0, kClusters, 2);
  const DeviceArray<float2> device_points(points);
  const DeviceArray<int> device_labels(labels);
  const DeviceArray<float> sums{std::vector<float>(kSums)};

  timed([&](cudaStream_t stream) {
    sum_clusters<<<scaled(1024), 256, 0, stream>>>(device_points.get(), device_labels.get(), kCount,
                                                   sums.get());
  });

  std::vector<double> expected(kSums);
  for (int index = 0; index < kCount; ++index) {
    double* cluster = &expected[3 * labels[index]];
    cluster[0] += points[index].x;
    cluster[1] += points[index].y;
    cluster[2] += 1;
  }
  return spot_check(kSums, [&](int sum) { return is_close(sums.read(sum), expected[sum]); });
}
