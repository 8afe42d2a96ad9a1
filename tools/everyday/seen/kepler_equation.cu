// Solves Kepler's equation, M = E - e sin E, for many orbits, by Newton's method in double
// precision.
#include "../everyday.hpp"

using namespace everyday;

__global__ void solve_kepler(const double* mean_anomalies, const double* eccentricities, int count,
                             double* anomalies) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const double mean = mean_anomalies[index];
  const double eccentricity = eccentricities[index];
  double anomaly = mean;
  for (int step = 0; step < 8; ++step) {
    anomaly -= (anomaly - eccentricity * sin(anomaly) - mean) / (1 - eccentricity * cos(anomaly));
  }
  anomalies[index] = anomaly;
}

int main() {
  constexpr int kCount = scaled(4'000'000);
  const auto means = random_values<double>(kCount, 0, 6.28, 1);
  const auto eccentricities = random_values<double>(kCount, 0.01, 0.7, 2);
  const DeviceArray<double> device_means(means), device_eccentricities(eccentricities);
  const DeviceArray<double> anomalies(kCount);

  timed([&](cudaStream_t stream) {
    solve_kepler<<<blocks_for(kCount, 256), 256, 0, stream>>>(
        device_means.get(), device_eccentricities.get(), kCount, anomalies.get());
  });

  return spot_check(kCount, [&](int index) {
    const double anomaly = anomalies.read(index);
    return is_close(anomaly - eccentricities[index] * std::sin(anomaly), means[index], 1e-10);
  });
}
