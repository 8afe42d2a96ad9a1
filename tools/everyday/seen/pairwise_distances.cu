// The squared distance between every two of some points with 32 features, through shared tiles.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kFeatures = 32;
constexpr int kTile = 32;

__global__ void distances_by_tile(const float* points, int count, float* distances) {
  __shared__ float row_points[kTile][kFeatures];
  __shared__ float column_points[kTile][kFeatures];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  row_points[y][x] = points[(blockIdx.y * kTile + y) * kFeatures + x];
  column_points[y][x] = points[(blockIdx.x * kTile + y) * kFeatures + x];
  __syncthreads();

  float sum = 0;
  for (int feature = 0; feature < kFeatures; ++feature) {
    const float difference = row_points[y][feature] - column_points[x][feature];
    sum += difference * difference;
  }
  distances[(blockIdx.y * kTile + y) * count + blockIdx.x * kTile + x] = sum;
}

int main() {
  constexpr int kCount = scaled_side(2048);
  const auto points = random_values<float>(kCount * kFeatures, -1, 1, 1);
  const DeviceArray<float> device_points(points), distances(kCount * kCount);

  const dim3 block(kTile, kTile);
  const dim3 grid(kCount / kTile, kCount / kTile);
  timed([&](cudaStream_t stream) {
    distances_by_tile<<<grid, block, 0, stream>>>(device_points.get(), kCount, distances.get());
  });

  return spot_check(kCount * kCount, [&](int index) {
    const float* first = &points[index / kCount * kFeatures];
    const float* second = &points[index % kCount * kFeatures];
    double sum = 0;
    for (int feature = 0; feature < kFeatures; ++feature) {
      sum += std::pow(first[feature] - second[feature], 2);
    }
    return is_close(distances.read(index), sum);
  });
}
