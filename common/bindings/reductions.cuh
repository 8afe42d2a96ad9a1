#pragma once

#include <warpladder/argmin.cuh>
#include <warpladder/exact_sum.cuh>
#include <warpladder/psnr.cuh>
#include <warpladder/sum.cuh>
#include <warpladder/threshold.cuh>
#include <warpladder/transform_reduce.cuh>

#include "binding.hpp"

namespace ladder::bindings {

/// `Flat`: the axis is the whole array, so that only the kernels for that are built.
template <typename T, typename Result, typename Operator, bool Flat>
cudaError_t reduce(Call& call, const Stored<T>* input, Result* result, Axis axis) {
  Workspace& workspace = call.workspace();
  if constexpr (Flat) {
    return detail::reduce_numbers<Operator>(input, axis.length, result, workspace, call.stream);
  } else {
    return detail::reduce_numbers<Operator>(input, axis, result, workspace, call.stream);
  }
}

/// Takes the place of a result that has several members, and keeps one of them.
struct IndexAlone {
  std::size_t index;

  template <typename T>
  __device__ IndexAlone(warpladder::Extreme<T> found) : index(found.index) {}
};

struct DecibelsAlone {
  double decibels;

  __device__ DecibelsAlone(warpladder::Psnr error) : decibels(error.psnr_db) {}
};

template <typename T, typename Compare, bool Flat>
cudaError_t find_extreme(Call& call, const Stored<T>* input, IndexAlone* result, Axis axis) {
  const detail::ExtremeTask<Stored<T>, Compare> task{{input, Flat ? axis.length : 0}, {}};
  Workspace& workspace = call.workspace();
  if constexpr (Flat) {
    return detail::launch_reduction(task, result, workspace, call.stream);
  } else {
    return detail::launch_axis_reduction<Stored<T>>(task, axis, result, workspace, call.stream);
  }
}

template <typename T>
struct Range {
  using Number = warpladder::AccumulatorOf<T>;
  Number least;
  Number greatest;

  struct Enter {
    __device__ Range operator()(T value) const {
      return {detail::widen(value), detail::widen(value)};
    }
  };
  struct Join {
    __device__ Range operator()(Range left, Range right) const {
      return {warpladder::Minimum{}(left.least, right.least),
              warpladder::Maximum{}(left.greatest, right.greatest)};
    }
  };
};

template <typename T>
cudaError_t find_range(Call& call, const Stored<T>* input, Range<T>* result, std::size_t count) {
  using Number = typename Range<T>::Number;
  const Range<T> nothing{warpladder::Minimum::identity<Number>(),
                         warpladder::Maximum::identity<Number>()};
  return warpladder::transform_reduce(input, count, result, nothing, typename Range<T>::Join{},
                                      typename Range<T>::Enter{}, call.workspace(), call.stream);
}

template <typename T>
cudaError_t exact_sum(Call& call, const T* input, T* total, std::size_t count) {
  return warpladder::exact_sum(input, count, total, call.workspace(), call.stream);
}

template <typename T, typename Result>
cudaError_t psnr(Call& call, const T* left, const T* right, Result* result, std::size_t count,
                 double peak) {
  return detail::compare_images(left, right, count, peak, result, call.workspace(), call.stream);
}

/// A double cannot hold every whole number, so integers get a threshold of their own.
template <typename T>
cudaError_t threshold_bounds(Call& call, const T* input, warpladder::Bounds* result,
                             std::size_t count, std::int64_t whole, double real) {
  const T threshold = std::is_integral_v<T> ? detail::convert<T>(whole) : detail::convert<T>(real);
  return warpladder::threshold_bounds(input, count, threshold, result, call.workspace(),
                                      call.stream);
}

}  // namespace ladder::bindings
