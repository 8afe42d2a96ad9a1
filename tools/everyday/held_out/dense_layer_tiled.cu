// A dense neural layer, tanh(inputs x weights), as a matrix product through 16 x 16 shared tiles.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kTile = 16;

__global__ void dense_layer(const float* inputs, const float* weights, int features, int neurons,
                            float* outputs) {
  __shared__ float input_tile[kTile][kTile];
  __shared__ float weight_tile[kTile][kTile];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const unsigned sample = blockIdx.y * kTile + y, neuron = blockIdx.x * kTile + x;
  float sum = 0;
  for (int first = 0; first < features; first += kTile) {
    input_tile[y][x] = inputs[sample * features + first + x];
    weight_tile[y][x] = weights[(first + y) * neurons + neuron];
    __syncthreads();
    for (int inner = 0; inner < kTile; ++inner) sum += input_tile[y][inner] * weight_tile[inner][x];
    __syncthreads();
  }
  outputs[sample * neurons + neuron] = tanhf(sum);
}

int main() {
  constexpr int kSamples = scaled_side(4096), kNeurons = scaled_side(1024);
  constexpr int kFeatures = scaled_side(768);
  const auto inputs = random_values<float>(kSamples * kFeatures, -1, 1, 1);
  const auto weights = random_values<float>(kFeatures * kNeurons, -0.1, 0.1, 2);
  const DeviceArray<float> device_inputs(inputs), device_weights(weights);
  const DeviceArray<float> outputs(kSamples * kNeurons);

  const dim3 block(kTile, kTile);
  const dim3 grid(kNeurons / kTile, kSamples / kTile);
  timed([&](cudaStream_t stream) {
    dense_layer<<<grid, block, 0, stream>>>(device_inputs.get(), device_weights.get(), kFeatures,
                                            kNeurons, outputs.get());
  });

  return spot_check(kSamples * kNeurons, [&](int index) {
    const int sample = index / kNeurons, neuron = index % kNeurons;
    double sum = 0;
    for (int feature = 0; feature < kFeatures; ++feature) {
      sum += inputs[sample * kFeatures + feature] * weights[feature * kNeurons + neuron];
    }
    return is_close(outputs.read(index), std::tanh(sum));
  });
}
