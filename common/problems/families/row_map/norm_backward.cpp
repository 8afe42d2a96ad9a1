#include "families/row_map/norm_backward.hpp"

#include <cmath>
#include <mutex>
#include <numeric>

#include "inputs/parallel.hpp"
#include "inputs/seeded.hpp"

namespace ladder {
namespace {

double mean_of(const float* row, std::size_t columns) {
  return columns == 0 ? 0 : std::accumulate(row, row + columns, 0.0) / static_cast<double>(columns);
}

double inverse_deviation_about(double mean, const float* row, std::size_t columns) {
  double squares = 0;
  for (std::size_t at = 0; at < columns; ++at) squares += (row[at] - mean) * (row[at] - mean);
  const double variance = columns == 0 ? 0 : squares / static_cast<double>(columns);
  return 1 / std::sqrt(variance + Norm::kEpsilon);
}

double inverse_deviation_of(const float* row, std::size_t columns) {
  return inverse_deviation_about(mean_of(row, columns), row, columns);
}

/// Its terms can cancel, so its slack grows with their magnitudes.
struct SumWithSlack {
  double sum = 0;
  double slack = 0;

  void add(SumWithSlack term) { *this = {sum + term.sum, slack + term.slack}; }
  [[nodiscard]] Approximate rounded() const {
    return {static_cast<float>(sum), static_cast<float>(slack)};
  }
};

struct ColumnSums {
  SumWithSlack weight;
  SumWithSlack bias;
};

/// The second part of `error` allows for a mean that is off by some of its last bits.
void add_row(const HostValues& arrays, std::size_t row, bool centres, std::vector<ColumnSums>& down,
             Approximate* input_gradient) {
  constexpr double kError = 0x1p-18;
  const std::size_t columns = down.size();
  const float* values = &arrays[0][row * columns];
  const float* gradients = &arrays[1][row * columns];
  const double mean = centres ? mean_of(values, columns) : 0;
  const double scale = inverse_deviation_about(mean, values, columns);
  const double error = kError + 0x1p-21 * std::abs(mean) * scale;
  const double share = 1 / static_cast<double>(columns);
  const auto weight = [&](std::size_t column) { return arrays[2] ? arrays[2][column] : 1.0; };
  double shift = 0;
  double stretch = 0;
  double magnitude = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    const double z = (values[column] - mean) * scale;
    const double dy = gradients[column];
    const double g = dy * weight(column);
    shift += centres ? g * share : 0;
    stretch += g * z * share;
    magnitude += std::abs(g) * (1 + std::abs(z)) * share;
    down[column].weight.add({dy * z, error * std::abs(dy) * (1 + std::abs(z))});
    down[column].bias.add({dy, kError * std::abs(dy)});
  }
  for (std::size_t column = 0; column < columns; ++column) {
    const double z = (values[column] - mean) * scale;
    const double g = gradients[column] * weight(column);
    input_gradient[column] = {
        static_cast<float>(scale * (g - shift - z * stretch)),
        static_cast<float>(error * scale * (std::abs(g) + (1 + std::abs(z)) * magnitude))};
  }
}

}  // namespace

std::vector<ArrayRule> norm_backward_arrays(const Workload& workload, Matrix matrix, bool centres) {
  const std::vector<ArrayRule> forward = norm_arrays(workload, matrix);
  // The last term is drawn as the input is, so the mean of their product is not small either.
  const auto gradient_at = [columns = matrix.columns](std::size_t index) {
    return output_gradient_at(index, columns) + uniform(index, -0.5, 0.5);
  };
  const std::size_t saved = centres ? matrix.rows : 0;
  return {forward[0],
          {workload.count, gradient_at, "output_gradient"},
          forward[1],
          {saved, nullptr, "means", true, mean_of},
          {saved, nullptr, "inverse_deviations", true, inverse_deviation_of}};
}

void norm_backward_reference(const HostValues& arrays, ResultShape shape, bool centres,
                             const Outputs<Approximate>& results) {
  if (shape.columns == 0) return;
  std::vector<ColumnSums> totals(shape.columns);
  std::mutex mutex;
  const auto add_rows = [&](std::size_t first, std::size_t end) {
    std::vector<ColumnSums> down(shape.columns);
    for (std::size_t row = first; row < end; ++row) {
      add_row(arrays, row, centres, down, results[0] + row * shape.columns);
    }
    const std::lock_guard lock(mutex);
    for (std::size_t column = 0; column < shape.columns; ++column) {
      totals[column].weight.add(down[column].weight);
      totals[column].bias.add(down[column].bias);
    }
  };
  parallel_chunks(shape.rows, add_rows, rows_worth_a_thread(shape.columns));
  for (std::size_t column = 0; column < shape.columns; ++column) {
    results[1][column] = totals[column].weight.rounded();
    if (results[2] != nullptr) results[2][column] = totals[column].bias.rounded();
  }
}

}  // namespace ladder
