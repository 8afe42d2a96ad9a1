// The reduction task of the PSNR.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <warpladder/detail/kernels/reduce_tasks.cuh>
#include <warpladder/operators.cuh>
#include <warpladder/results.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename T>
inline constexpr double kPeakOf = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1;

template <typename T>
using ErrorOf = std::conditional_t<std::is_integral_v<T>, std::uint64_t, double>;

struct SquaredDifference {
  template <typename T>
  __device__ ErrorOf<T> operator()(T left, T right) const {
    if constexpr (std::is_integral_v<T>) {
      // A negative difference wraps, but its square is right, and under 2^32.
      const unsigned difference = unsigned{left} - unsigned{right};
      const unsigned square = difference * difference;
      return square;
    } else {
      const double difference = left - right;
      return difference * difference;
    }
  }
};

/// Four bytes share a register: one instruction takes their four distances, and one more squares
/// them and adds them up.
__device__ inline unsigned squared_error_of_bytes(const Vector<std::uint8_t, 16>& left,
                                                  const Vector<std::uint8_t, 16>& right) {
  unsigned error = 0;
#pragma unroll
  for (unsigned word = 0; word < 4; ++word) {
    const unsigned distances = __vabsdiffu4(left.words[word], right.words[word]);
    error = __dp4a(distances, distances, error);
  }
  return error;
}

template <bool InStep, typename T>
struct PsnrTask : PairTask<InStep, T, T, ErrorOf<T>, Plus, SquaredDifference> {
  using Base = PairTask<InStep, T, T, ErrorOf<T>, Plus, SquaredDifference>;

  static constexpr bool kDeep = InStep && std::is_same_v<T, std::uint8_t>;
  static constexpr unsigned kLoads = kDeep ? tuning::ReduceFlat::kBytePairLoads : Base::kLoads;
  static constexpr unsigned kBlocksEach = kDeep ? 1 : Base::kBlocksEach;

  double samples;
  double peak_squared;

  PsnrTask(const T* left, const T* right, std::size_t count, double peak)
      : Base{{{left, count}, right}, 0, {}, {}},
        samples(static_cast<double>(count)),
        peak_squared(peak * peak) {}

  __device__ ErrorOf<T> add(ErrorOf<T> error, const typename Base::Loaded& vectors,
                            std::size_t place) {
    if constexpr (std::is_same_v<T, std::uint8_t>) {
      return error + squared_error_of_bytes(vectors.left, vectors.right);
    } else {
      return Base::add(error, vectors, place);
    }
  }

  [[nodiscard]] __device__ Psnr finish(ErrorOf<T> error) const {
    const double mse = static_cast<double>(error) / samples;
    return {mse, 10 * log10(peak_squared / mse)};
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
