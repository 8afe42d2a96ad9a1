#pragma once

#include <warpladder/axis.hpp>

#include "families/row_map/trial.hpp"

namespace ladder {

/// `h[i] = a[i] * h[i - 1] + b[i]` down each column of each matrix of a batch. That is the middle
/// axis of a model's (batch, time, channels).
template <typename T>
struct ColumnRecurrenceJob {
  const T* a;
  const T* b;
  warpladder::Axis axis;
  /// For each column of each matrix, the value before its first step. Null means zeros.
  const T* starts;
  T* h;
  Scratch& scratch;
  cudaStream_t stream;
};

/// Its inputs, the special ones too, are those of the recurrence along rows.
struct ColumnRecurrence {
  static std::vector<ArrayRule> arrays(const Workload& workload, Matrix matrix);
  static void reference(const HostValues& arrays, ResultShape shape,
                        const Outputs<Approximate>& results);
  static constexpr RowMap kRule{"column_recurrence", 2, arrays, nullptr, "h", 0, reference};

  template <typename T>
  static warpladder::Axis axis(const RowMapInput<T>& input) {
    return {input.batch, input.matrix.rows, input.matrix.columns};
  }

  template <typename T>
  static ColumnRecurrenceJob<T> job(const RowMapInput<T>& input, T* output, Scratch& scratch,
                                    cudaStream_t stream) {
    return {input.array(0), input.array(1), axis(input), input.array(2), output, scratch, stream};
  }
};

/// Also those of the backward pass.
Suites column_recurrence_suites();

/// Calls `walk(matrix, first_column, end_column)` for bands of neighbouring columns, on all cores.
void for_each_band(ResultShape shape,
                   const std::function<void(std::size_t, std::size_t, std::size_t)>& walk);

}  // namespace ladder
