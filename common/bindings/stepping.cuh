// The recurrence over arrays with any strides. A null `a` or `start` stands for its number. Lines
// and LineStrides are five words each: the axis of the steps, then the others, innermost first.
#pragma once

#include <warpladder/detail/calls/stepping.cuh>

#include "binding.hpp"

namespace ladder::bindings {

using detail::Lines;
using detail::LineStrides;

/// `Factor` and `Start` have the accumulator of `T`. A number is never rounded to a half.
template <typename T, typename Factor, typename Start>
cudaError_t recurrence_along(Call& call, const Factor* a, const T* b, const Start* start, T* h,
                             Lines lines, LineStrides in_a, LineStrides in_b, LineStrides in_start,
                             LineStrides in_h, Flag reverse, double a_number, double start_number) {
  using Number = warpladder::AccumulatorOf<T>;
  const detail::SteppingJob<Factor, T, Start, false> job{
      lines,
      {a, in_a, static_cast<Number>(a_number)},
      {b, in_b},
      {start, in_start, static_cast<Number>(start_number)},
      {h, in_h}};
  return detail::launch_stepping(job, reverse != 0, call.workspace(), call.stream);
}

/// `of_b` lies as `h` does. `of_a` and `of_start` may be null, and must not repeat across lines.
/// With a step of zero, `of_a` gets the sum of each line. Lines of no steps get nothing.
template <typename T, typename Factor, typename Start>
cudaError_t recurrence_backward(Call& call, const T* gradient, const Factor* a, const T* h,
                                const Start* start, Factor* of_a, T* of_b, Start* of_start,
                                Lines lines, LineStrides in_gradient, LineStrides in_a,
                                LineStrides in_h, LineStrides in_start, LineStrides in_of_a,
                                LineStrides in_of_start, Flag reverse, double a_number,
                                double start_number) {
  using Number = warpladder::AccumulatorOf<T>;
  const detail::SteppingJob<Factor, T, Start, true> job{
      lines,
      {a, in_a, static_cast<Number>(a_number)},
      {gradient, in_gradient},
      {start, in_start, static_cast<Number>(start_number)},
      {of_b, in_h},
      {h, in_h},
      {of_a, in_of_a},
      {of_start, in_of_start}};
  return detail::launch_stepping(job, reverse != 0, call.workspace(), call.stream);
}

}  // namespace ladder::bindings
