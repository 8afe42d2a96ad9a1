// Problems that make each row of a matrix from the same row of their inputs. Their results are
// rounded, so each is held against a float64 reference, within a bound.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "cases/approximate.hpp"
#include "cases/trial.hpp"
#include "runtime.hpp"

namespace ladder {

struct ArrayRule {
  std::size_t count;  ///< zero for an array that is left out
  std::function<double(std::size_t)> value_at;
  const char* name = "input";  ///< as in the job
  /// An array that is no whole matrix has a value for each column, unless this is set.
  bool is_by_row = false;
};

/// The arrays as the device has them, so already rounded to their type. Null if left out.
using HostValues = std::vector<std::unique_ptr<float[]>>;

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
};

template <typename T>
struct RowMapInput {
  RowMapInput(const RowMap& map, const Workload& workload);

  /// Builds the input, or shares the last one if it is the same.
  static std::shared_ptr<const RowMapInput> make(const RowMap& problem, const Workload& workload);

  /// On the device. Null if it is left out.
  [[nodiscard]] const T* array(std::size_t number) const {
    return memory[number] ? memory[number].get() + offset : nullptr;
  }

  [[nodiscard]] Verdict judge(const T* on_device) const;
  void show(const T* on_device, Exhibit& exhibit) const;

  const RowMap* problem;
  std::vector<ArrayRule> rules;
  Matrix matrix;
  std::size_t count;
  std::size_t offset;
  std::vector<DeviceMemory<T>> memory;
  HostValues values;
  std::unique_ptr<Approximate[]> expected;
  DeviceMemory<Approximate> expected_on_device;  ///< only for a large input, on a roomy GPU
};

}  // namespace ladder
