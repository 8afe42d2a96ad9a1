#include <cmath>

#include "inputs/seeded.hpp"
#include "softmax_backward/problem.hpp"

namespace ladder {

std::vector<ArrayRule> SoftmaxBackward::arrays(const Workload& workload, Matrix matrix) {
  const bool masked = workload.special == "masked";
  const auto share_at = [=](std::size_t index) {
    const double share = uniform(index, 0, 2) / static_cast<double>(matrix.columns);
    return masked ? 2 * share * static_cast<double>(random_bits(index) % 2) : share;
  };
  const auto gradient_at = [=](std::size_t index) {
    return output_gradient_at(index, matrix.columns);
  };
  return {{workload.count, share_at, "shares"}, {workload.count, gradient_at, "output_gradient"}};
}

/// Terms can cancel, so the slack follows the same formula over their magnitudes.
void SoftmaxBackward::reference(const HostValues& arrays, std::size_t row, std::size_t columns,
                                Approximate* result) {
  const float* shares = &arrays[0][row * columns];
  const float* gradients = &arrays[1][row * columns];
  double sum = 0;
  double magnitude = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    const double term = double{shares[column]} * gradients[column];
    sum += term;
    magnitude += std::abs(term);
  }
  for (std::size_t column = 0; column < columns; ++column) {
    const double share = shares[column];
    result[column] = {
        static_cast<float>(share * (gradients[column] - sum)),
        static_cast<float>(0x1p-18 * share * (std::abs(gradients[column]) + magnitude))};
  }
}

}  // namespace ladder
