// Problems that make a matrix from matrices of the same shape, mostly each row from the same row.
// Their results are rounded, so each is held against a float64 reference, within a bound.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "cases/approximate.hpp"
#include "cases/trial.hpp"
#include "families/row_map/expected.hpp"
#include "runtime.hpp"

namespace ladder {

struct ArrayRule {
  std::size_t count;  ///< zero for an array that is left out
  std::function<double(std::size_t)> value_at;
  const char* name = "input";  ///< as in the job
  /// An array that is no whole matrix has a value for each column, unless this is set.
  bool is_by_row = false;
  /// In place of `value_at`, for a statistic of each row of the first matrix. It is kept as float.
  double (*of_row)(const float* row, std::size_t columns) = nullptr;
};

/// The arrays as the device has them, so already rounded to their type. Null if left out.
using HostValues = std::vector<std::unique_ptr<float[]>>;

/// The grain of `parallel_chunks` for work on whole rows.
inline std::size_t rows_worth_a_thread(std::size_t columns) {
  return 1 + (std::size_t{1} << 18) / (columns + 1);
}

/// An output after the first.
struct OutputRule {
  const char* name = nullptr;
  /// Otherwise it has a value for each column.
  bool is_matrix = false;
};

inline constexpr std::size_t kMostOutputs = 3;

template <typename T>
using Outputs = std::array<T*, kMostOutputs>;

struct RowMap {
  const char* name;
  /// How many of the arrays, from the first on, are whole matrices.
  unsigned matrices;
  /// A workload's chosen values replace those of the last such matrix.
  std::vector<ArrayRule> (*arrays)(const Workload& workload, Matrix matrix);
  void (*reference)(const HostValues& arrays, std::size_t row, std::size_t columns,
                    Approximate* result);
  const char* output_name = "output";
  /// Zero unless the job has one.
  float epsilon = 0;
  /// In place of `reference`, where there are several outputs, or one that needs several rows.
  void (*whole_reference)(const HostValues& arrays, ResultShape shape,
                          const Outputs<Approximate>& results) = nullptr;
  std::array<OutputRule, kMostOutputs - 1> further_outputs = {};

  /// How many whole matrices are read and written.
  [[nodiscard]] unsigned matrices_moved() const {
    unsigned moved = matrices + 1;
    for (const OutputRule& output : further_outputs) moved += output.is_matrix ? 1 : 0;
    return moved;
  }
};

template <typename T>
struct RowMapInput {
  RowMapInput(const RowMap& map, const Workload& workload);

  /// Builds the input, or shares the last one if it is the same.
  static std::shared_ptr<const RowMapInput> make(const RowMap& problem, const Workload& workload);

  /// On the device. Null if it is left out.
  template <typename Element = T>
  [[nodiscard]] const Element* array(std::size_t number) const {
    return memory[number] ? static_cast<const Element*>(memory[number].get()) + offset : nullptr;
  }

  [[nodiscard]] Verdict judge(const Outputs<T>& outputs) const;
  void show(const Outputs<T>& outputs, Exhibit& exhibit) const;

  const RowMap* problem;
  std::vector<ArrayRule> rules;
  std::size_t batch;
  Matrix matrix;
  std::size_t count;
  std::size_t offset;
  std::vector<DeviceMemory<void>> memory;
  HostValues values;
  std::vector<ExpectedOutput> expected;
};

}  // namespace ladder
