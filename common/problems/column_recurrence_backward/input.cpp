#include <cmath>

#include "column_recurrence_backward/problem.hpp"
#include "inputs/seeded.hpp"

namespace ladder {

std::vector<ArrayRule> ColumnRecurrenceBackward::arrays(const Workload& workload, Matrix matrix) {
  const std::vector<ArrayRule> forward = ColumnRecurrence::arrays(workload, matrix);
  return {forward[0],
          {workload.count, [](std::size_t index) { return uniform(index, -4, 4, 3); }, "h"},
          {workload.count, forward[1].value_at, "h_gradient"},
          forward[2]};
}

/// Terms can cancel, so the slack follows the same recurrence over their magnitudes.
void ColumnRecurrenceBackward::reference(const HostValues& arrays, ResultShape shape,
                                         const Outputs<Approximate>& results) {
  for_each_band(shape, [&](std::size_t matrix, std::size_t left, std::size_t right) {
    const float* starts = arrays[3] ? &arrays[3][matrix * shape.columns + left] : nullptr;
    std::vector<double> carried(right - left);
    std::vector<double> magnitude(carried.size());
    for (std::size_t row = shape.rows; row-- > 0;) {
      std::size_t at = (matrix * shape.rows + row) * shape.columns + left;
      for (std::size_t line = 0; line < carried.size(); ++line, ++at) {
        const double start = starts != nullptr ? starts[line] : 0;
        const double before = row > 0 ? arrays[1][at - shape.columns] : start;
        const double gradient = carried[line] + arrays[2][at];
        magnitude[line] += std::abs(arrays[2][at]);
        const double slack = 0x1p-18 * magnitude[line];
        results[0][at] = {static_cast<float>(gradient), static_cast<float>(slack)};
        results[1][at] = {static_cast<float>(gradient * before),
                          static_cast<float>(slack * std::abs(before))};
        carried[line] = arrays[0][at] * gradient;
        magnitude[line] *= std::abs(arrays[0][at]);
      }
    }
  });
}

}  // namespace ladder
