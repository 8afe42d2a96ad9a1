// Smooths many recordings with a filter of five taps. A small block keeps a whole recording in
// shared memory.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kSamples = 12'000;

__host__ __device__ inline float smoothed(const float* samples, int index) {
  if (index < 2 || index >= kSamples - 2) return samples[index];
  return 0.375F * samples[index] + 0.25F * (samples[index - 1] + samples[index + 1]) +
         0.0625F * (samples[index - 2] + samples[index + 2]);
}

__global__ void smooth(const float* input, float* output) {
  __shared__ float samples[kSamples];
  const unsigned first = blockIdx.x * kSamples;
  for (unsigned index = threadIdx.x; index < kSamples; index += blockDim.x) {
    samples[index] = input[first + index];
  }
  __syncthreads();
  for (unsigned index = threadIdx.x; index < kSamples; index += blockDim.x) {
    output[first + index] = smoothed(samples, static_cast<int>(index));
  }
}

int main() {
  constexpr int kRecordings = scaled(2000);
  const auto samples = random_values<float>(kRecordings * kSamples, -1, 1, 1);
  const DeviceArray<float> input(samples), output(samples.size());

  timed([&](cudaStream_t stream) {
    smooth<<<kRecordings, 64, 0, stream>>>(input.get(), output.get());
  });

  return spot_check(kRecordings * kSamples, [&](int index) {
    const int sample = index % kSamples;
    return is_close(output.read(index), smoothed(&samples[index - sample], sample));
  });
}
