// The weighted sum of squared errors of some predictions. Every thread adds its share to one total.
#include "../everyday.hpp"

using namespace everyday;

__global__ void add_errors(const float* predictions, const float* targets, const float* weights,
                           int count, double* total) {
  const unsigned stride = gridDim.x * blockDim.x;
  double sum = 0;
  for (unsigned index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += stride) {
    const float error = predictions[index] - targets[index];
    sum += weights[index] * error * error;
  }
  atomicAdd(total, sum);
}

int main() {
  constexpr int kCount = scaled(3'000'000);
  const auto predictions = random_values<float>(kCount, -1, 1, 1);
  const auto targets = random_values<float>(kCount, -1, 1, 2);
  const auto weights = random_values<float>(kCount, 0.5, 1.5, 3);
  const DeviceArray<float> device_predictions(predictions), device_targets(targets);
  const DeviceArray<float> device_weights(weights);
  const DeviceArray<double> total(std::vector<double>(1));

  timed([&](cudaStream_t stream) {
    add_errors<<<scaled(1024), 256, 0, stream>>>(device_predictions.get(), device_targets.get(),
                                                 device_weights.get(), kCount, total.get());
  });

  double expected = 0;
  for (int index = 0; index < kCount; ++index) {
    const double error = predictions[index] - targets[index];
    expected += weights[index] * error * error;
  }
  return is_close(total.read(0), expected, 1e-6) ? 0 : 1;
}
