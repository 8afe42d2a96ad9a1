#include "families/row_map/norm.hpp"

#include <cmath>

#include "inputs/seeded.hpp"

namespace ladder {

std::vector<ArrayRule> norm_arrays(const Workload& workload, Matrix matrix) {
  const bool far = workload.special == "offset";
  const std::size_t scales = workload.special == "plain" ? 0 : matrix.columns;
  const auto value_at = [=](std::size_t index) {
    if (far) return uniform(index, 9999, 10'001);
    return uniform(index / matrix.columns, -2, 2, 1) + uniform(index, -4, 4);
  };
  return {{workload.count, value_at},
          {scales, [](std::size_t column) { return uniform(column, 0.5, 1.5, 2); }, "weight"},
          {scales, [](std::size_t column) { return uniform(column, -1, 1, 3); }, "bias"}};
}

/// The second part of the slack allows for a mean that is off by some of its last bits.
void norm_reference(const HostValues& arrays, std::size_t row, std::size_t columns, bool centres,
                    Approximate* result) {
  const float* values = &arrays[0][row * columns];
  const auto count = static_cast<double>(columns);
  double mean = 0;
  for (std::size_t column = 0; centres && column < columns; ++column) mean += values[column];
  mean /= count;
  double squares = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    squares += (values[column] - mean) * (values[column] - mean);
  }
  const double scale = 1 / std::sqrt(squares / count + Norm::kEpsilon);
  const double error = 0x1p-15 + 0x1p-20 * std::abs(mean) * scale;
  for (std::size_t column = 0; column < columns; ++column) {
    const double standard = (values[column] - mean) * scale;
    const double weight = arrays[1] ? arrays[1][column] : 1;
    result[column] = {static_cast<float>(standard * weight + (arrays[2] ? arrays[2][column] : 0)),
                      static_cast<float>(error * (1 + std::abs(standard)) * std::abs(weight))};
  }
}

}  // namespace ladder
