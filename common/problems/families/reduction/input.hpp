// An input of a reduction is a class made from a Workload. Besides what ArrayInput gives, it has
// `kProblem`, `job(result, scratch, stream)` and `judge(result)`. If the result is an array, it
// also has `result_count()`, and `judge` takes the result's address on the device. With
// `show(result, exhibit)`, which always takes that address, `check` prints a wrong result's values.
#pragma once

#include <cstddef>
#include <vector>

#include "cases/trial.hpp"
#include "families/reduction/array.hpp"
#include "inputs/element_types.hpp"
#include "limits/region_reader.hpp"

namespace ladder {

template <typename T>
struct ArrayInput {
  using Element = T;

  /// One, or two of the same length.
  std::vector<InputArray<T>> arrays;
  std::vector<Region> must_read;
  /// The bytes of its result, if they are enough to count.
  std::size_t must_write = 0;

  [[nodiscard]] const T* elements(std::size_t array = 0) const { return arrays[array].elements; }
  [[nodiscard]] std::size_t count() const { return arrays.front().count; }

  /// For an unfilled workload, this is all that a constructor needs to do. False for any other.
  bool add_if_unfilled(const Workload& workload, int how_many = 1) {
    for (int made = 0; workload.unfilled && made < how_many; ++made) {
      InputArray<T>& array = arrays.emplace_back();
      array.memory = allocate<T>(workload.count);
      array.elements = array.memory.get();
      array.count = workload.count;
    }
    return workload.unfilled;
  }

  template <typename ValueAt>
  void add_array(std::size_t count, std::size_t offset, const ValueAt& value_at) {
    const InputArray<T>& array = arrays.emplace_back(make_array<T>(count, offset, value_at));
    must_read.push_back({array.elements, count * sizeof(T), array.checksum});
  }

  /// A result counts if it is over 1% of the input. Its limit must then be a WritingLimitTrial.
  void add_result(std::size_t bytes) {
    if (100 * bytes > arrays.size() * count() * sizeof(T)) must_write = bytes;
  }
};

}  // namespace ladder
