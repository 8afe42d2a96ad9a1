// Solves some tridiagonal systems by the Thomas algorithm, one for each thread. The systems are
// interleaved, and both of the diagonals beside the main one are all -1.
#include "../everyday.hpp"

using namespace everyday;

__global__ void solve_systems(const float* diagonal, const float* right_side, int systems,
                              int length, float* factors, float* solution) {
  const unsigned system = blockIdx.x * blockDim.x + threadIdx.x;
  if (system >= systems) return;
  float factor = 0, value = 0;
  for (int row = 0; row < length; ++row) {
    const unsigned index = row * systems + system;
    factor = 1 / (diagonal[index] - factor);
    value = (right_side[index] + value) * factor;
    factors[index] = factor;
    solution[index] = value;
  }
  for (int row = length - 2; row >= 0; --row) {
    const unsigned index = row * systems + system;
    value = solution[index] + factors[index] * value;
    solution[index] = value;
  }
}

int main() {
  constexpr int kSystems = scaled_side(2048), kLength = scaled_side(1024);
  constexpr int kCount = kSystems * kLength;
  const auto diagonal = random_values<float>(kCount, 3, 5, 1);
  const auto right_side = random_values<float>(kCount, -1, 1, 2);
  const DeviceArray<float> device_diagonal(diagonal), device_right_side(right_side);
  const DeviceArray<float> factors(kCount), solution(kCount);

  timed([&](cudaStream_t stream) {
    solve_systems<<<blocks_for(kSystems, 64), 64, 0, stream>>>(
        device_diagonal.get(), device_right_side.get(), kSystems, kLength, factors.get(),
        solution.get());
  });

  return spot_check(kCount, [&](int index) {
    const float before = index >= kSystems ? solution.read(index - kSystems) : 0;
    const float after = index + kSystems < kCount ? solution.read(index + kSystems) : 0;
    return is_close(diagonal[index] * solution.read(index) - before - after, right_side[index]);
  });
}
