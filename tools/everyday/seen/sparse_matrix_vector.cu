// Multiplies a sparse matrix, stored as compressed rows, by a vector. Each thread takes one row.
#include "../everyday.hpp"

using namespace everyday;

__global__ void multiply_sparse(int rows, const int* row_starts, const int* columns,
                                const float* values, const float* x, float* y) {
  const unsigned row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  const int end = row_starts[row + 1];
  for (int entry = row_starts[row]; entry < end; ++entry) sum += values[entry] * x[columns[entry]];
  y[row] = sum;
}

int main() {
  constexpr int kRows = scaled(600'000);
  Random random(1);
  std::vector<int> starts(kRows + 1);
  for (int row = 0; row < kRows; ++row) starts[row + 1] = starts[row] + 8 + random.below(25);
  const auto columns = random_values<int>(starts[kRows], 0, kRows, 2);
  const auto values = random_values<float>(starts[kRows], -1, 1, 3);
  const auto x = random_values<float>(kRows, -1, 1, 4);
  const DeviceArray<int> device_starts(starts), device_columns(columns);
  const DeviceArray<float> device_values(values), device_x(x), y(kRows);

  timed([&](cudaStream_t stream) {
    multiply_sparse<<<blocks_for(kRows, 128), 128, 0, stream>>>(
        kRows, device_starts.get(), device_columns.get(), device_values.get(), device_x.get(),
        y.get());
  });

  return spot_check(kRows, [&](int row) {
    double sum = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; ++entry) {
      sum += values[entry] * x[columns[entry]];
    }
    return is_close(y.read(row), sum);
  });
}
