#pragma once

#include <cuda_bf16.h>

#include <cstdint>
#include <vector>

#include "cases/approximate.hpp"
#include "cross_entropy/job.hpp"
#include "families/reduction/input.hpp"

namespace ladder {

/// What the CPU knows of a row: its class, its maximum and its sum of exp(x - max).
struct ScoredRow {
  std::int64_t target;
  double max;
  double sum;
};

/// Scores lie within 8 of zero, and each class is a column. `far`: of 10,000 or of -10,000.
/// `masked`: most are minus infinity. `undefined`: rows of only that, or with a NaN. `ignored` and
/// `out_of_range`: so are most classes. In a large input the rows repeat, each with its class.
template <typename T>
class CrossEntropyInput : public ArrayInput<T> {
 public:
  static constexpr const char* kProblem = "cross_entropy";

  explicit CrossEntropyInput(const Workload& workload);

  [[nodiscard]] std::size_t result_count() const { return matrix.rows; }

  CrossEntropyJob<T> job(float* losses, Scratch& scratch, cudaStream_t stream) const {
    return {this->elements(), classes.get(), matrix.rows, matrix.columns, losses, scratch, stream};
  }

  [[nodiscard]] Verdict judge(const float* losses) const;
  void show(const float* losses, Exhibit& exhibit) const;

  Matrix matrix;
  DeviceMemory<std::int64_t> classes;
  /// One round of the rows, and their scores.
  std::vector<ScoredRow> round;
  std::vector<T> scores_of_round;

 private:
  std::vector<Approximate> expected_;
};

}  // namespace ladder
