// One functor, as a user would write it, in three generic reductions: the library's, CUB's and
// Thrust's. All three stop at the total, and are spared the logarithm.
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/tuple.h>

#include <cub/device/device_reduce.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/transform_reduce.cuh>

#include "families/reduction/host_trial.hpp"
#include "peers/cub_call.hpp"
#include "psnr/input.hpp"

namespace ladder {
namespace {

template <typename T>
using ErrorJob = PsnrJob<T, SquaredError<T>>;

template <typename T>
struct SquaredDifference {
  /// Bytes are squared in 32 bits, and floats in double.
  using Term = std::conditional_t<std::is_integral_v<T>, unsigned, double>;

  __host__ __device__ SquaredError<T> operator()(T left, T right) const {
    const auto difference = static_cast<Term>(left - right);
    const Term square = difference * difference;
    return square;
  }

  __host__ __device__ SquaredError<T> operator()(const thrust::tuple<T, T>& pair) const {
    return (*this)(thrust::get<0>(pair), thrust::get<1>(pair));
  }
};

template <typename T>
void with_transform_reduce(const ErrorJob<T>& job) {
  check(warpladder::transform_reduce(job.left, job.right, job.count, job.result, 0,
                                     warpladder::Plus{}, SquaredDifference<T>{},
                                     job.scratch.workspace(), job.stream));
}

template <typename T>
void with_cub(const ErrorJob<T>& job) {
  const auto errors = thrust::make_transform_iterator(
      thrust::make_zip_iterator(thrust::make_tuple(job.left, job.right)), SquaredDifference<T>{});
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, errors, job.result, static_cast<int>(job.count),
                                  job.stream);
  });
}

template <typename T>
SquaredError<T> with_thrust(const PsnrInput<T>& input, ScratchAllocator& allocator,
                            cudaStream_t stream) {
  const T* left = input.elements(0);
  return thrust::inner_product(thrust::cuda::par(allocator).on(stream), left, left + input.count(),
                               input.elements(1), SquaredError<T>{}, warpladder::Plus{},
                               SquaredDifference<T>{});
}

template <typename... Samples>
bool add_peers() {
  return add_trials<DeviceTrial<PsnrInput<Samples>, &with_transform_reduce<Samples>>...>(
             "transform_reduce") &&
         add_cub_peer<DeviceTrial<PsnrInput<Samples>, &with_cub<Samples>>...>() &&
         add_trials<ThrustTrial<&with_thrust<Samples>>...>("thrust", Execution::kWaitsForGpu);
}

const bool kAdded = add_peers<std::uint8_t, float>();

}  // namespace
}  // namespace ladder
