#include "cross_entropy/input.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "cases/exhibit.hpp"

namespace ladder {
namespace {

constexpr double kMasked = -std::numeric_limits<double>::infinity();
/// Past this many scores, the CPU would take longer over its answer than the GPU over its timing.
constexpr std::size_t kMostDifferentScores = std::size_t{1} << 24;
constexpr std::size_t kRowsOfRound = 61;

std::int64_t class_of(const std::string& special, std::size_t row, std::size_t columns) {
  if (columns == 0 || (special == "ignored" && row % 3 != 1)) return kIgnoredClass;
  const auto count = static_cast<std::int64_t>(columns);
  if (special == "out_of_range" && row % 4 != 3) {
    // The last would be column 0 if it were cut to 32 bits.
    const std::int64_t outside[] = {count, -1, std::int64_t{1} << 32};
    return outside[row % 4];
  }
  const std::int64_t inside[] = {count - 1, 0,
                                 static_cast<std::int64_t>(random_bits(row) % columns)};
  return inside[std::min<std::size_t>(row % 8, 2)];
}

double score_at(const std::string& special, std::size_t row, std::size_t column,
                std::size_t columns, bool is_target) {
  const std::size_t index = row * columns + column;
  const double value = uniform(index, -8, 8);
  if (special == "far") return value + (row % 2 == 0 ? 1e4 : -1e4);
  if (special == "masked" && !is_target) {
    if (row % 3 == 2) return random_bits(index) % 2 == 0 ? kMasked : value;
    return (row % 3 == 0 ? column : columns - 1 - column) < columns * 3 / 4 ? kMasked : value;
  }
  if (special != "undefined") return value;
  if (row % 3 == 0) return kMasked;
  return row % 3 == 1 && column == columns / 2 ? std::nan("") : value;
}

template <typename T>
ScoredRow summed_up(const T* scores, std::size_t columns, std::int64_t target) {
  ScoredRow row{target, std::numeric_limits<float>::lowest(), 0};
  const T* end = scores + columns;
  std::for_each(scores, end, [&](T one) { row.max = std::fmax(row.max, static_cast<float>(one)); });
  std::for_each(scores, end,
                [&](T one) { row.sum += std::exp(static_cast<float>(one) - row.max); });
  return row;
}

template <typename T>
Approximate loss_of(const ScoredRow& row, const T* scores, std::size_t columns) {
  if (row.target == kIgnoredClass) return {0, 0};
  if (static_cast<std::size_t>(row.target) >= columns) return {std::nanf(""), 0};
  const double loss = row.max - static_cast<float>(scores[row.target]) + std::log(row.sum);
  // An error of the sum, as a share of it, becomes an absolute error of its logarithm.
  return {static_cast<float>(loss), static_cast<float>(0x1p-14 + 0x1p-22 * loss)};
}

bool is_right_loss(float got, Approximate right) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, &got, sizeof(bits));
  if (bits == UINT32_MAX) return false;  // the poison, which is a NaN too
  return std::isinf(right.value) ? got == right.value : agrees(got, right);
}

}  // namespace

template <typename T>
CrossEntropyInput<T>::CrossEntropyInput(const Workload& workload)
    : matrix(workload.matrix.value_or(Matrix{1, workload.count})),
      classes(allocate<std::int64_t>(matrix.rows)) {
  if (this->add_if_unfilled(workload)) return;
  const std::size_t columns = matrix.columns;
  const bool repeats = !workload.values && workload.count > kMostDifferentScores;
  round.resize(repeats ? std::min(matrix.rows, kRowsOfRound) : matrix.rows);
  scores_of_round.resize(round.size() * columns);
  const auto make_rows = [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row) {
      const std::int64_t target = class_of(workload.special, row, columns);
      T* scores = scores_of_round.data() + row * columns;
      for (std::size_t column = 0; column < columns; ++column) {
        const bool is_target = column == static_cast<std::size_t>(target);
        scores[column] = static_cast<T>(static_cast<float>(
            workload.values ? workload.values(row * columns + column)
                            : score_at(workload.special, row, column, columns, is_target)));
      }
      round[row] = summed_up(scores, columns, target);
    }
  };
  parallel_chunks(round.size(), make_rows, /*grain=*/1 + (std::size_t{1} << 18) / (1 + columns));

  std::vector<std::int64_t> targets;
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    const std::size_t same = row % round.size();
    targets.push_back(round[same].target);
    expected_.push_back(loss_of(round[same], scores_of_round.data() + same * columns, columns));
  }
  upload(classes.get(), targets.data(), targets.size());
  this->add_array(workload.count, workload.offset, [&](std::size_t index) {
    return scores_of_round[index % scores_of_round.size()];
  });
}

template <typename T>
Verdict CrossEntropyInput<T>::judge(const float* losses) const {
  Verdict verdict =
      judge_device_array(losses, expected_.data(), {1, matrix.rows, 1}, is_right_loss);
  if (const std::size_t nan = verdict.got.find("nan"); nan != std::string::npos) {
    // `check` takes "nan" for the poison, and here a NaN is often worked out.
    const std::vector<float> got = Exhibit::downloaded(losses, matrix.rows);
    const auto is_poison = [](float one) { return json_value(one) == "null"; };
    if (std::none_of(got.begin(), got.end(), is_poison)) verdict.got.replace(0, nan + 3, "NaN");
  }
  return verdict;
}

template <typename T>
void CrossEntropyInput<T>::show(const float* losses, Exhibit& exhibit) const {
  exhibit.input("scores", this->elements(), {matrix.rows, matrix.columns});
  exhibit.input("classes", Exhibit::downloaded(classes.get(), matrix.rows), {matrix.rows, 1});
  exhibit.output("losses", losses, expected_.data(), {matrix.rows, 1}, is_right_loss);
}

template class CrossEntropyInput<float>;
template class CrossEntropyInput<__nv_bfloat16>;

}  // namespace ladder
