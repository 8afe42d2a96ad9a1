#include <cmath>

#include "inputs/seeded.hpp"
#include "recurrence/problem.hpp"

namespace ladder {

std::vector<ArrayRule> Recurrence::arrays(const Workload& workload, Matrix matrix) {
  const bool remembers = workload.special == "long_memory";
  const bool restarts = workload.special == "restarts";
  const auto a_at = [=](std::size_t index) {
    const bool rare = random_bits(index) % 16 == 0;
    if (remembers) return rare ? -1.0 : 1.0;
    return restarts && rare ? 0 : uniform(index, 0.9, 1);
  };
  return {{workload.count, a_at, "a"},
          {workload.count, [](std::size_t index) { return uniform(index, -1, 1, 1); }, "b"},
          {workload.special == "given_start" ? matrix.rows : 0,
           [](std::size_t row) { return uniform(row, 4, 8, 2); }, "starts", true}};
}

/// Terms can cancel, so the slack follows the same recurrence over their magnitudes.
void Recurrence::reference(const HostValues& arrays, std::size_t row, std::size_t columns,
                           Approximate* result) {
  const float* a = &arrays[0][row * columns];
  const float* b = &arrays[1][row * columns];
  double h = arrays[2] ? arrays[2][row] : 0;
  double magnitude = std::abs(h);
  for (std::size_t column = 0; column < columns; ++column) {
    h = a[column] * h + b[column];
    magnitude = std::abs(a[column]) * magnitude + std::abs(b[column]);
    result[column] = {static_cast<float>(h), static_cast<float>(0x1p-18 * magnitude)};
  }
}

}  // namespace ladder
