// What logsumexp and cross_entropy keep of a line. Plain C++.
#pragma once

#include <warpladder/sum_of.hpp>

namespace warpladder {

/// The line's logsumexp is `max + log(sum)`. The two stay apart because one float would round
/// 10,000.3 by up to 0.0005, and every loss and gradient with it.
template <typename Number>
struct alignas(2 * sizeof(Number)) ExpSum {
  Number max;  ///< the greatest element, but never an infinity: then the nearest finite number
  Number sum;  ///< of `exp(x - max)`
};

template <typename T>
using ExpSumOf = ExpSum<AccumulatorOf<T>>;

}  // namespace warpladder
