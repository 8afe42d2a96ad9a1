// The problems whose result is one small struct, which is written as it lies in memory.
#include <warpladder/argmin.cuh>
#include <warpladder/exact_sum.cuh>
#include <warpladder/psnr.cuh>
#include <warpladder/sum.cuh>
#include <warpladder/threshold.cuh>

#include "request.hpp"

namespace ladder {
namespace {

template <typename T, typename Result, typename Call>
void reduce(const Request& request, Call call) {
  const DeviceMemory<T> input = load_input<T>(request);
  const DeviceMemory<Result> result = allocate<Result>(1);
  check(call(input.get(), request.count(), result.get()));
  append_output(request, result.get(), sizeof(Result));
}

struct SquaredDifference {
  __device__ double operator()(double left, double right) const {
    return (left - right) * (left - right);
  }
};

/// The two images are the two halves of the input.
template <typename T>
void psnr(const Request& request) {
  reduce<T, warpladder::Psnr>(request, [&](const T* input, std::size_t count, auto* result) {
    return warpladder::psnr(input, input + count / 2, count / 2, parameter_of<double>(request),
                            result);
  });
}

/// The library's PSNR stops at float, and rounding to that would hide small errors.
void squared_error(const Request& request) {
  reduce<double, double>(request, [](const double* input, std::size_t count, double* total) {
    return warpladder::transform_reduce(input, input + count / 2, count / 2, total, 0.0,
                                        warpladder::Plus{}, SquaredDifference{});
  });
}

template <typename T>
void apply_to(const Request& request) {
  if (request.problem == "sum") {
    reduce<T, T>(request, [](auto... arguments) { return warpladder::sum(arguments...); });
  } else if (request.problem == "threshold") {
    reduce<T, warpladder::Bounds>(request, [&](const T* input, std::size_t count, auto* result) {
      return warpladder::threshold_bounds(input, count, parameter_of<T>(request), result);
    });
  } else if (request.problem == "argmin" || request.problem == "argmax") {
    reduce<T, warpladder::Extreme<T>>(request, [&](auto... arguments) {
      return request.problem == "argmin" ? warpladder::argmin(arguments...)
                                         : warpladder::argmax(arguments...);
    });
  } else {
    throw std::invalid_argument("there is no problem " + request.problem + " of " + request.type);
  }
}

}  // namespace

void apply(const Request& request) {
  const std::string task = request.problem + " " + request.type;
  if (task == "psnr uint8") return psnr<std::uint8_t>(request);
  if (task == "psnr uint16") return psnr<std::uint16_t>(request);
  if (task == "psnr float32") return psnr<float>(request);
  if (task == "squared_error float64") return squared_error(request);
  if (task == "exact_sum float32") {
    return reduce<float, float>(
        request, [](auto... arguments) { return warpladder::exact_sum(arguments...); });
  }
  with_type(request, [&](auto value) { apply_to<decltype(value)>(request); });
}

}  // namespace ladder
