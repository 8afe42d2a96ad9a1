// Spreads the charge of each particle over the four nearest points of a grid: cloud in cell.
#include "../everyday.hpp"

using namespace everyday;

__global__ void deposit(const float2* positions, int count, int side, float* density) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const float2 position = positions[index];
  const int column = static_cast<int>(position.x), row = static_cast<int>(position.y);
  const float right = position.x - floorf(position.x), down = position.y - floorf(position.y);
  float* corner = &density[row * side + column];
  atomicAdd(corner, (1 - right) * (1 - down));
  atomicAdd(corner + 1, right * (1 - down));
  atomicAdd(corner + side, (1 - right) * down);
  atomicAdd(corner + side + 1, right * down);
}

int main() {
  constexpr int kCount = scaled(4'000'000), kSide = scaled_side(512);
  constexpr float kEnd = kSide - 1.01F;
  Random random(1);
  std::vector<float2> positions(kCount);
  for (float2& position : positions) position = {random.real(0, kEnd), random.real(0, kEnd)};
  const DeviceArray<float2> device_positions(positions);
  const DeviceArray<float> density{std::vector<float>(kSide * kSide)};

  timed([&](cudaStream_t stream) {
    deposit<<<blocks_for(kCount, 256), 256, 0, stream>>>(device_positions.get(), kCount, kSide,
                                                         density.get());
  });

  std::vector<double> expected(kSide * kSide);
  for (const float2& position : positions) {
    for (int corner = 0; corner < 4; ++corner) {
      const int column = static_cast<int>(position.x) + corner % 2;
      const int row = static_cast<int>(position.y) + corner / 2;
      expected[row * kSide + column] +=
          (1 - std::fabs(double{position.x} - column)) * (1 - std::fabs(double{position.y} - row));
    }
  }
  return spot_check(kSide * kSide,
                    [&](int point) { return is_close(density.read(point), expected[point]); });
}
