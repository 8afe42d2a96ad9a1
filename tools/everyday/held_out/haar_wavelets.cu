// The Haar wavelet transform of many signals of 64 samples. A block stages its signals in shared
// memory, and each thread then transforms one of them in place.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kLength = 64;
constexpr int kBlockSize = 64;

__host__ __device__ inline void haar_in_place(float* signal) {
  for (int gap = 1; gap < kLength; gap *= 2) {
    for (int index = 0; index < kLength; index += 2 * gap) {
      const float left = signal[index], right = signal[index + gap];
      signal[index] = (left + right) / 2;
      signal[index + gap] = (left - right) / 2;
    }
  }
}

__global__ void transform_signals(const float* signals, float* coefficients) {
  __shared__ float tile[kBlockSize * kLength];
  const unsigned first = blockIdx.x * kBlockSize * kLength;
  for (unsigned index = threadIdx.x; index < kBlockSize * kLength; index += kBlockSize) {
    tile[index] = signals[first + index];
  }
  __syncthreads();
  haar_in_place(&tile[threadIdx.x * kLength]);
  __syncthreads();
  for (unsigned index = threadIdx.x; index < kBlockSize * kLength; index += kBlockSize) {
    coefficients[first + index] = tile[index];
  }
}

int main() {
  constexpr int kSignals = scaled(1 << 18);
  const auto signals = random_values<float>(kSignals * kLength, -1, 1, 1);
  const DeviceArray<float> device_signals(signals), coefficients(signals.size());

  timed([&](cudaStream_t stream) {
    transform_signals<<<kSignals / kBlockSize, kBlockSize, 0, stream>>>(device_signals.get(),
                                                                        coefficients.get());
  });

  return spot_check(kSignals * kLength, [&](int index) {
    const float* first = &signals[index - index % kLength];
    std::vector<float> expected(first, first + kLength);
    haar_in_place(expected.data());
    return is_close(coefficients.read(index), expected[index % kLength]);
  });
}
