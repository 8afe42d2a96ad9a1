#pragma once

#include "column_recurrence/problem.hpp"

namespace ladder {

/// Up each column, `b_gradient[i] = a[i + 1] * b_gradient[i + 1] + h_gradient[i]`, and
/// `a_gradient[i] = b_gradient[i] * h[i - 1]`. Before the first step, `h` is the start.
template <typename T>
struct ColumnRecurrenceBackwardJob {
  const T* a;
  const T* h;
  const T* h_gradient;
  warpladder::Axis axis;
  const T* starts;
  T* b_gradient;
  T* a_gradient;
  Scratch& scratch;
  cudaStream_t stream;
};

/// The formulas hold for any `h`, so it is seeded too.
struct ColumnRecurrenceBackward {
  static std::vector<ArrayRule> arrays(const Workload& workload, Matrix matrix);
  static void reference(const HostValues& arrays, ResultShape shape,
                        const Outputs<Approximate>& results);
  static constexpr RowMap kRule{
      "column_recurrence_backward", 3, arrays, nullptr, "b_gradient", 0, reference,
      {{{"a_gradient", true}}}};

  template <typename T>
  static ColumnRecurrenceBackwardJob<T> job(const RowMapInput<T>& input, const Outputs<T>& outputs,
                                            Scratch& scratch, cudaStream_t stream) {
    return {input.array(0), input.array(1), input.array(2), ColumnRecurrence::axis(input),
            input.array(3), outputs[0],     outputs[1],     scratch,
            stream};
  }
};

}  // namespace ladder
