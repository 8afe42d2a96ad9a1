// One step of the Adam optimiser on a long vector of weights and their two running moments.
#include "../everyday.hpp"

using namespace everyday;

constexpr float kRate = 0.01F, kBeta1 = 0.9F, kBeta2 = 0.999F, kEpsilon = 1e-8F;

__global__ void adam_step(const float* gradients, int count, float* means, float* variances,
                          float* weights) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const float gradient = gradients[index];
  const float mean = kBeta1 * means[index] + (1 - kBeta1) * gradient;
  const float variance = kBeta2 * variances[index] + (1 - kBeta2) * gradient * gradient;
  means[index] = mean;
  variances[index] = variance;
  weights[index] -= kRate * mean / (sqrtf(variance) + kEpsilon);
}

int main() {
  constexpr int kCount = scaled(10'000'000);
  const auto gradients = random_values<float>(kCount, -1, 1, 1);
  const auto means = random_values<float>(kCount, -1, 1, 2);
  const auto variances = random_values<float>(kCount, 0.1, 1, 3);
  const auto weights = random_values<float>(kCount, -1, 1, 4);
  const DeviceArray<float> device_gradients(gradients), device_means(means);
  const DeviceArray<float> device_variances(variances), device_weights(weights);

  timed([&](cudaStream_t stream) {
    adam_step<<<blocks_for(kCount, 512), 512, 0, stream>>>(
        device_gradients.get(), kCount, device_means.get(), device_variances.get(),
        device_weights.get());
  });

  return spot_check(kCount, [&](int index) {
    const double gradient = gradients[index];
    const double mean = 0.9 * means[index] + 0.1 * gradient;
    const double variance = 0.999 * variances[index] + 0.001 * gradient * gradient;
    const double weight = weights[index] - kRate * mean / std::sqrt(variance);
    return is_close(device_weights.read(index), weight, 1e-5);
  });
}
