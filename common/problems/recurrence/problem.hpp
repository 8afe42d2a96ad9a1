#pragma once

#include "families/row_map/trial.hpp"
#include "recurrence/job.hpp"

namespace ladder {

/// Each `a` lies between 0.9 and 1, so the past fades. `long_memory`: it is 1 or -1, so nothing
/// does. `restarts`: one in 16 is zero. `given_start`: each row has a start.
struct Recurrence {
  static std::vector<ArrayRule> arrays(const Workload& workload, Matrix matrix);
  static void reference(const HostValues& arrays, std::size_t row, std::size_t columns,
                        Approximate* result);
  static constexpr RowMap kRule{"recurrence", 2, arrays, reference, "h"};

  template <typename T>
  static RecurrenceJob<T> job(const RowMapInput<T>& input, T* output, Scratch& scratch,
                              cudaStream_t stream) {
    return {input.array(0), input.array(1), input.matrix.rows, input.matrix.columns,
            input.array(2), output,         scratch,           stream};
  }
};

}  // namespace ladder
