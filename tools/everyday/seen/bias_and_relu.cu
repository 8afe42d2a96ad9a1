// Adds a bias to the outputs of a small neural layer, and sets those that are negative to zero.
#include "../everyday.hpp"

using namespace everyday;

__global__ void add_bias_and_relu(const float* input, const float* biases, int width,
                                  float* output) {
  const unsigned neuron = threadIdx.x;
  const unsigned index = blockIdx.x * width + neuron;
  if (neuron < width) output[index] = fmaxf(input[index] + biases[neuron], 0.0F);
}

int main() {
  constexpr int kBatch = 16, kWidth = 256;
  const auto input = random_values<float>(kBatch * kWidth, -1, 1, 1);
  const auto biases = random_values<float>(kWidth, -0.5, 0.5, 2);
  const DeviceArray<float> device_input(input), device_biases(biases), output(input.size());

  timed([&](cudaStream_t stream) {
    add_bias_and_relu<<<kBatch, kWidth, 0, stream>>>(device_input.get(), device_biases.get(),
                                                     kWidth, output.get());
  });

  return spot_check(kBatch * kWidth, [&](int index) {
    return output.read(index) == std::fmax(input[index] + biases[index % kWidth], 0.0F);
  });
}
