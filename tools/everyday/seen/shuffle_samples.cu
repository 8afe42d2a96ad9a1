// Shuffles a long list of samples: each is written to the place that a random permutation gives it.
#include "../everyday.hpp"

using namespace everyday;

__global__ void scatter(const double* samples, const int* places, int count, double* shuffled) {
  const unsigned stride = gridDim.x * blockDim.x;
  for (unsigned index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += stride) {
    shuffled[places[index]] = samples[index];
  }
}

int main() {
  constexpr int kCount = scaled(12'000'000);
  const auto samples = random_values<double>(kCount, -1, 1, 1);
  const auto places = random_permutation(kCount, 2);
  const DeviceArray<double> device_samples(samples), shuffled(kCount);
  const DeviceArray<int> device_places(places);

  timed([&](cudaStream_t stream) {
    scatter<<<scaled(4096), 256, 0, stream>>>(device_samples.get(), device_places.get(), kCount,
                                              shuffled.get());
  });

  return spot_check(kCount,
                    [&](int index) { return shuffled.read(places[index]) == samples[index]; });
}
