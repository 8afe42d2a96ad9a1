// For each of many numbers, how many steps of the Collatz rule take it to 1.
#include "../everyday.hpp"

using namespace everyday;

__host__ __device__ inline int steps_to_one(unsigned long long number) {
  int steps = 0;
  while (number != 1) {
    if (number % 2 == 0) {
      number /= 2;
    } else {
      number = 3 * number + 1;
    }
    ++steps;
  }
  return steps;
}

__global__ void count_steps(const unsigned* starts, int count, int* steps) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) steps[index] = steps_to_one(starts[index]);
}

int main() {
  constexpr int kCount = scaled(3'000'000);
  const auto starts = random_values<unsigned>(kCount, 1, 1e8, 1);
  const DeviceArray<unsigned> device_starts(starts);
  const DeviceArray<int> steps(kCount);

  timed([&](cudaStream_t stream) {
    count_steps<<<blocks_for(kCount, 256), 256, 0, stream>>>(device_starts.get(), kCount,
                                                             steps.get());
  });

  return spot_check(kCount,
                    [&](int index) { return steps.read(index) == steps_to_one(starts[index]); });
}
