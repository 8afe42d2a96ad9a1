// Inverts many interleaved 9 x 9 matrices by Gauss-Jordan elimination. Each thread holds a whole
// matrix in registers.
#include "../everyday.hpp"

using namespace everyday;

constexpr int kSide = 9;
constexpr int kEntries = kSide * kSide;

__global__ void invert(const double* matrices, int count, double* inverses) {
  const unsigned matrix = blockIdx.x * blockDim.x + threadIdx.x;
  if (matrix >= count) return;
  double entries[kEntries];
#pragma unroll
  for (int entry = 0; entry < kEntries; ++entry) entries[entry] = matrices[entry * count + matrix];
#pragma unroll
  for (int pivot = 0; pivot < kSide; ++pivot) {
    const double scale = 1 / entries[pivot * kSide + pivot];
    entries[pivot * kSide + pivot] = 1;
#pragma unroll
    for (int column = 0; column < kSide; ++column) entries[pivot * kSide + column] *= scale;
#pragma unroll
    for (int row = 0; row < kSide; ++row) {
      if (row == pivot) continue;
      const double factor = entries[row * kSide + pivot];
      entries[row * kSide + pivot] = 0;
#pragma unroll
      for (int column = 0; column < kSide; ++column) {
        entries[row * kSide + column] -= factor * entries[pivot * kSide + column];
      }
    }
  }
#pragma unroll
  for (int entry = 0; entry < kEntries; ++entry) inverses[entry * count + matrix] = entries[entry];
}

int main() {
  constexpr int kCount = scaled(150'000);
  auto matrices = random_values<double>(kEntries * kCount, -1, 1, 1);
  // A heavy diagonal needs no search for a pivot.
  for (int entry = 0; entry < kEntries; entry += kSide + 1) {
    for (int matrix = 0; matrix < kCount; ++matrix) matrices[entry * kCount + matrix] += kSide + 1;
  }
  const DeviceArray<double> device_matrices(matrices), inverses(matrices.size());

  timed([&](cudaStream_t stream) {
    invert<<<blocks_for(kCount, 128), 128, 0, stream>>>(device_matrices.get(), kCount,
                                                        inverses.get());
  });

  return spot_check(kEntries * kCount, [&](int index) {
    const int matrix = index % kCount, row = index / kCount / kSide,
              column = index / kCount % kSide;
    double sum = 0;
    for (int inner = 0; inner < kSide; ++inner) {
      sum += matrices[(row * kSide + inner) * kCount + matrix] *
             inverses.read((inner * kSide + column) * kCount + matrix);
    }
    return is_close(sum, row == column ? 1 : 0, 1e-10);
  });
}
