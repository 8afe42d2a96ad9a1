// What cross_entropy and its backward call share. Plain C++.
#pragma once

#include <cstddef>
#include <cstdint>
#include <warpladder/exp_sum.hpp>

namespace warpladder {

enum class LossReduction { kMean, kSum, kNone };

struct LossOptions {
  /// One loss for all lines, or with `kNone` one for each. The mean is over those not ignored.
  LossReduction reduction = LossReduction::kMean;
  /// A line with this class has no loss.
  std::int64_t ignore_index = -100;
};

/// Device memory that cross_entropy fills, and that cross_entropy_backward reads.
template <typename T>
struct LossState {
  ExpSumOf<T>* sums;     ///< one for each line
  std::size_t* counted;  ///< one: how many lines are not ignored
};

}  // namespace warpladder
