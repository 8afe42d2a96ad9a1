#include <algorithm>
#include <cmath>
#include <limits>

#include "inputs/seeded.hpp"
#include "softmax/problem.hpp"

namespace ladder {
namespace {

constexpr double kMask = -std::numeric_limits<double>::infinity();

double special_value(const std::string& special, std::size_t index, std::size_t columns) {
  const std::size_t row = index / columns;
  const std::size_t column = index % columns;
  const double value = uniform(index, -8, 8);
  if (special == "far") return value + (row % 2 == 0 ? 1e4 : -1e4);
  if (special == "masked") {
    const bool masks[] = {column<columns * 3 / 4, column> columns / 4,
                          column > 0 && random_bits(index) % 2 == 0};
    return masks[row % 3] ? kMask : value;
  }
  if (row % 3 == 0) return kMask;
  return row % 3 == 1 && column == columns / 2 ? std::nan("") : value;
}

}  // namespace

std::vector<ArrayRule> Softmax::arrays(const Workload& workload, Matrix matrix) {
  return {{workload.count, [special = workload.special, matrix](std::size_t index) {
             return special.empty() ? uniform(index, -8, 8)
                                    : special_value(special, index, matrix.columns);
           }}};
}

void Softmax::reference(const HostValues& arrays, std::size_t row, std::size_t columns,
                        Approximate* result) {
  const float* values = &arrays[0][row * columns];
  const double max = *std::max_element(values, values + columns);
  std::vector<double> powers(columns);
  double sum = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    sum += powers[column] = std::exp(values[column] - max);
  }
  for (std::size_t column = 0; column < columns; ++column) {
    const auto share = static_cast<float>(powers[column] / sum);
    result[column] = {share, 0x1p-15F * share};
  }
}

}  // namespace ladder
