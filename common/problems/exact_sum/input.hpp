#pragma once

#include <cmath>

#include "families/reduction/input.hpp"
#include "sum/job.hpp"

namespace ladder {

/// The result of an ordinary sum, which rounds as it goes. It passes if it is within 2^-`Bits` of
/// the root of the input's sum of squares, the size that a sum of values of random sign tends to.
template <int Bits, typename Accumulator = float>
struct Approximate {
  Accumulator value;
};

/// Plain: values between -1 and 1 that use every bit of a float. `wide_range`: exponents from the
/// subnormals to 2^93, where everything of 2^54 or more cancels.
class ExactSumInput : public ArrayInput<float> {
 public:
  static constexpr const char* kProblem = "exact_sum";

  explicit ExactSumInput(const Workload& workload);

  template <typename Total>
  SumJob<float, Total> job(Total* total, Scratch& scratch, cudaStream_t stream) const {
    return {elements(), count(), total, scratch, stream};
  }

  [[nodiscard]] Verdict judge(float got) const { return within(got, 0); }

  template <int Bits, typename Accumulator>
  [[nodiscard]] Verdict judge(Approximate<Bits, Accumulator> got) const {
    return within(static_cast<float>(got.value), std::ldexp(root_of_squares_, -Bits));
  }

  void show(const float* total, Exhibit& exhibit) const;

 private:
  [[nodiscard]] Verdict within(float got, double tolerance) const;

  float total_ = 0;
  double root_of_squares_ = 0;
};

}  // namespace ladder
