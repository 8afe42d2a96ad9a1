#pragma once

#include <warpladder/moments.cuh>

#include "binding.hpp"

namespace ladder::bindings {

/// `Flat`: the axis is the whole array, so that only the kernels for that are built.
template <bool Flat>
auto extent_of(Axis axis) {
  if constexpr (Flat) {
    return axis.length;
  } else {
    return axis;
  }
}

template <typename T, typename Result, bool Flat>
cudaError_t mean(Call& call, const Stored<T>* input, Result* results, Axis axis) {
  return warpladder::mean(input, extent_of<Flat>(axis), results, call.workspace(), call.stream);
}

/// The variance, or its root.
template <typename T, typename Result, bool Flat>
cudaError_t spread(Call& call, const Stored<T>* input, Result* results, Axis axis,
                   double correction, Flag takes_root) {
  return detail::find_spread(input, extent_of<Flat>(axis), correction, takes_root != 0, results,
                             call.workspace(), call.stream);
}

}  // namespace ladder::bindings
