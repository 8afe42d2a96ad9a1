// The Fourier transform of unevenly spaced samples at many frequencies, summed term by term with
// the fast sine and cosine.
#include "../everyday.hpp"

using namespace everyday;

__global__ void fourier_sums(const float2* samples, int count, const float* frequencies,
                             int frequency_count, float2* spectrum) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= frequency_count) return;
  const float frequency = frequencies[index];
  float real = 0, imaginary = 0;
  for (int term = 0; term < count; ++term) {
    const float2 sample = samples[term];  // its time and its value
    const float phase = frequency * sample.x;
    real += sample.y * __cosf(phase);
    imaginary -= sample.y * __sinf(phase);
  }
  spectrum[index] = make_float2(real, imaginary);
}

int main() {
  constexpr int kSamples = 1000, kFrequencies = scaled(500'000);
  Random random(1);
  std::vector<float2> samples(kSamples);
  for (float2& sample : samples) sample = {random.real(-1, 1), random.real(-1, 1)};
  const auto frequencies = random_values<float>(kFrequencies, 0, 30, 2);
  const DeviceArray<float2> device_samples(samples), spectrum(kFrequencies);
  const DeviceArray<float> device_frequencies(frequencies);

  timed([&](cudaStream_t stream) {
    fourier_sums<<<blocks_for(kFrequencies, 256), 256, 0, stream>>>(
        device_samples.get(), kSamples, device_frequencies.get(), kFrequencies, spectrum.get());
  });

  return spot_check(kFrequencies, [&](int index) {
    double real = 0, imaginary = 0;
    for (const float2& sample : samples) {
      real += sample.y * std::cos(frequencies[index] * sample.x);
      imaginary -= sample.y * std::sin(frequencies[index] * sample.x);
    }
    const float2 got = spectrum.read(index);
    return is_close(got.x, real, 5e-3) && is_close(got.y, imaginary, 5e-3);
  });
}
