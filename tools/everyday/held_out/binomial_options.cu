// Prices call options on a binomial tree. A block takes one option, and goes back a level at a
// time.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kSteps = 255;
constexpr float kUp = 1.0125F, kUpWeight = 0.5046F, kDownWeight = 0.4952F;

__global__ void price_options(const float* spots, const float* strikes, float* prices) {
  __shared__ float values[kSteps + 1];
  const int node = static_cast<int>(threadIdx.x);
  const float spot = spots[blockIdx.x] * powf(kUp, static_cast<float>(2 * node - kSteps));
  values[node] = fmaxf(spot - strikes[blockIdx.x], 0.0F);
  __syncthreads();
  for (int level = kSteps; level > 0; --level) {
    float value = 0;
    if (node < level) value = kUpWeight * values[node + 1] + kDownWeight * values[node];
    __syncthreads();
    if (node < level) values[node] = value;
    __syncthreads();
  }
  if (node == 0) prices[blockIdx.x] = values[0];
}

int main() {
  constexpr int kOptions = scaled(8192);
  const auto spots = random_values<float>(kOptions, 80, 120, 1);
  const auto strikes = random_values<float>(kOptions, 80, 120, 2);
  const DeviceArray<float> device_spots(spots), device_strikes(strikes), prices(kOptions);

  timed([&](cudaStream_t stream) {
    price_options<<<kOptions, kSteps + 1, 0, stream>>>(device_spots.get(), device_strikes.get(),
                                                       prices.get());
  });

  return spot_check(kOptions, [&](int option) {
    double price = 0, weight = std::pow(double{kDownWeight}, kSteps);
    for (int ups = 0; ups <= kSteps; ++ups) {
      const double spot = spots[option] * std::pow(double{kUp}, 2 * ups - kSteps);
      price += weight * std::fmax(spot - strikes[option], 0);
      weight *= double{kUpWeight} / kDownWeight * (kSteps - ups) / (ups + 1);
    }
    return is_close(prices.read(option), price, 1e-3);
  });
}
