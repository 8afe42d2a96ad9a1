#include <algorithm>
#include <cmath>

#include "column_recurrence/problem.hpp"
#include "inputs/parallel.hpp"
#include "recurrence/problem.hpp"

namespace ladder {

void for_each_band(ResultShape shape,
                   const std::function<void(std::size_t, std::size_t, std::size_t)>& walk) {
  constexpr std::size_t kWidth = 1024;
  const std::size_t bands = (shape.columns + kWidth - 1) / kWidth;
  const auto each_band = [&](std::size_t first, std::size_t end) {
    for (std::size_t band = first; band < end; ++band) {
      const std::size_t left = band % bands * kWidth;
      walk(band / bands, left, std::min(left + kWidth, shape.columns));
    }
  };
  parallel_chunks(shape.batch * bands, each_band, rows_worth_a_thread(shape.rows * kWidth));
}

std::vector<ArrayRule> ColumnRecurrence::arrays(const Workload& workload, Matrix matrix) {
  return Recurrence::arrays(workload, {workload.batch * matrix.columns, matrix.rows});
}

/// Terms can cancel, so the slack follows the same recurrence over their magnitudes.
void ColumnRecurrence::reference(const HostValues& arrays, ResultShape shape,
                                 const Outputs<Approximate>& results) {
  for_each_band(shape, [&](std::size_t matrix, std::size_t left, std::size_t right) {
    std::vector<double> h(right - left);
    std::vector<double> magnitude(h.size());
    for (std::size_t line = 0; arrays[2] && line < h.size(); ++line) {
      h[line] = arrays[2][matrix * shape.columns + left + line];
      magnitude[line] = std::abs(h[line]);
    }
    for (std::size_t row = 0; row < shape.rows; ++row) {
      std::size_t at = (matrix * shape.rows + row) * shape.columns + left;
      for (std::size_t line = 0; line < h.size(); ++line, ++at) {
        h[line] = arrays[0][at] * h[line] + arrays[1][at];
        magnitude[line] = std::abs(arrays[0][at]) * magnitude[line] + std::abs(arrays[1][at]);
        results[0][at] = {static_cast<float>(h[line]),
                          static_cast<float>(0x1p-18 * magnitude[line])};
      }
    }
  });
}

}  // namespace ladder
