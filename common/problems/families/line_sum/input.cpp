#include "families/line_sum/input.hpp"

#include "inputs/parallel.hpp"

namespace ladder {

LineSumInput::LineSumInput(const Workload& workload, Lines lines)
    : matrix_(workload.matrix.value_or(Matrix{1, workload.count})),
      shape_{1, lines == Lines::kRows ? matrix_.rows : 1,
             lines == Lines::kColumns ? matrix_.columns : 1},
      totals_(shape_.count()) {
  const ExactValues<float> seeded(workload.count);
  const auto value_at = [&](std::size_t index) {
    return workload.values ? static_cast<float>(workload.values(index)) : seeded(index);
  };
  add_array(workload.count, workload.offset, value_at);
  add_result(totals_.size() * sizeof(float));

  // Values are computed, not read, so walking down a column costs no more than along a row.
  const bool of_rows = lines == Lines::kRows;
  const std::size_t length = of_rows ? matrix_.columns : matrix_.rows;
  const std::size_t to_next_line = of_rows ? matrix_.columns : 1;
  const std::size_t to_next_element = of_rows ? 1 : matrix_.columns;
  const auto add_lines = [&](std::size_t first, std::size_t end) {
    for (std::size_t line = first; line < end; ++line) {
      double total = 0;
      for (std::size_t place = 0; place < length; ++place) {
        total += value_at(line * to_next_line + place * to_next_element);
      }
      totals_[line] = total;
    }
  };
  parallel_chunks(totals_.size(), add_lines, /*grain=*/1 + (std::size_t{1} << 18) / (1 + length));
}

}  // namespace ladder
