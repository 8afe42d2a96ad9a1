// The yield of each of many bonds from its price and coupon, by Newton's method in double
// precision.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kPayments = 60;

__global__ void find_yields(const double* prices, const double* coupons, int count,
                            double* yields) {
  const unsigned bond = blockIdx.x * blockDim.x + threadIdx.x;
  if (bond >= count) return;
  const double price = prices[bond], coupon = coupons[bond];
  double yield = coupon / price;
  for (int step = 0; step < 10; ++step) {
    const double discount = 1 / (1 + yield);
    double value = 100 + coupon, slope = 0;
    for (int payment = kPayments - 1; payment > 0; --payment) {
      slope = slope * discount + value;
      value = value * discount + coupon;
    }
    slope = slope * discount + value;
    yield += (value * discount - price) / (slope * discount * discount);
  }
  yields[bond] = yield;
}

int main() {
  constexpr int kCount = scaled(2'000'000);
  const auto prices = random_values<double>(kCount, 80, 120, 1);
  const auto coupons = random_values<double>(kCount, 1, 4, 2);
  const DeviceArray<double> device_prices(prices), device_coupons(coupons), yields(kCount);

  timed([&](cudaStream_t stream) {
    find_yields<<<blocks_for(kCount, 128), 128, 0, stream>>>(
        device_prices.get(), device_coupons.get(), kCount, yields.get());
  });

  return spot_check(kCount, [&](int bond) {
    const double growth = 1 + yields.read(bond);
    double price = 100 / std::pow(growth, kPayments);
    for (int payment = 1; payment <= kPayments; ++payment) {
      price += coupons[bond] / std::pow(growth, payment);
    }
    return is_close(price, prices[bond], 1e-9);
  });
}
