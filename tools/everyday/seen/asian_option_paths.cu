// The payoff of an Asian call option along many random price paths, with the fast maths functions.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kDays = 252;
constexpr float kSpot = 100, kStrike = 90, kDrift = 1.2e-4F, kVolatility = 0.0126F;
constexpr float kTwoPi = 6.2831853F;

// Above 0, so that its logarithm is finite.
__host__ __device__ inline float next_uniform(unsigned& state) {
  state = state * 1664525U + 1013904223U;
  return static_cast<float>((state >> 8) + 1) * 0x1p-24F;
}

__global__ void simulate_paths(const unsigned* seeds, int paths, float* payoffs) {
  const unsigned path = blockIdx.x * blockDim.x + threadIdx.x;
  if (path >= paths) return;
  unsigned state = seeds[path];
  float price = kSpot, total = 0;
  for (int day = 0; day < kDays; ++day) {
    const float radius = sqrtf(fabsf(2 * __logf(next_uniform(state))));
    const float normal = radius * __cosf(kTwoPi * next_uniform(state));
    price *= __expf(kDrift + kVolatility * normal);
    total += price;
  }
  payoffs[path] = fmaxf(total / kDays - kStrike, 0.0F);
}

int main() {
  constexpr int kPaths = scaled(1'000'000);
  const auto seeds = random_values<unsigned>(kPaths, 1, 4e9, 1);
  const DeviceArray<unsigned> device_seeds(seeds);
  const DeviceArray<float> payoffs(kPaths);

  timed([&](cudaStream_t stream) {
    simulate_paths<<<blocks_for(kPaths, 256), 256, 0, stream>>>(device_seeds.get(), kPaths,
                                                                payoffs.get());
  });

  return spot_check(kPaths, [&](int path) {
    unsigned state = seeds[path];
    double price = kSpot, total = 0;
    for (int day = 0; day < kDays; ++day) {
      const double radius = std::sqrt(-2 * std::log(next_uniform(state)));
      price *= std::exp(kDrift + kVolatility * radius * std::cos(kTwoPi * next_uniform(state)));
      total += price;
    }
    return is_close(payoffs.read(path) + kStrike, std::fmax(total / kDays, kStrike), 2e-4);
  });
}
