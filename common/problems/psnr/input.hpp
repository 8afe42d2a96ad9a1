#pragma once

#include <cstdint>
#include <limits>

#include "families/reduction/input.hpp"
#include "psnr/job.hpp"

namespace ladder {

/// All that NPP gives.
struct Decibels {
  float value;
};

/// Two images of unrelated samples, so that differences of both signs and all sizes occur. Floats
/// are 256ths, which keeps every partial sum exact. Only the left image has the workload's offset,
/// or with `right_shifted` only the right. Chosen values run through the left image and then the
/// right.
template <typename T>
class PsnrInput : public ArrayInput<T> {
 public:
  static constexpr const char* kProblem = "psnr";
  static constexpr double kPeak = std::is_integral_v<T> ? std::numeric_limits<T>::max() : 1;

  explicit PsnrInput(const Workload& workload);

  template <typename Result>
  PsnrJob<T, Result> job(Result* result, Scratch& scratch, cudaStream_t stream) const {
    return {this->elements(0), this->elements(1), this->count(), kPeak, result, scratch, stream};
  }

  /// The mean must be exact; two logarithms may differ in their last bits.
  [[nodiscard]] Verdict judge(warpladder::Psnr got) const;
  /// For a peer that stops at the total.
  [[nodiscard]] Verdict judge(SquaredError<T> got) const;
  [[nodiscard]] Verdict judge(Decibels got) const;

  void show(const warpladder::Psnr* result, Exhibit& exhibit) const;

 private:
  SquaredError<T> error_{};
  warpladder::Psnr expected_{};
};

/// The CPU's squared error of two samples.
template <typename T>
SquaredError<T> squared_error(T left, T right) {
  using Signed = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
  const Signed difference = static_cast<Signed>(left) - static_cast<Signed>(right);
  const Signed square = difference * difference;
  return static_cast<SquaredError<T>>(square);
}

}  // namespace ladder
