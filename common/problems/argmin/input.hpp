#pragma once

#include <cmath>

#include "argmin/job.hpp"
#include "families/reduction/input.hpp"

namespace ladder {

/// Whole numbers of both signs, from so narrow a range that the smallest occurs several times.
/// `least_at_end`: the last element is smaller still.
class ArgminInput : public ArrayInput<float> {
 public:
  static constexpr const char* kProblem = "argmin";
  using Smallest = warpladder::Extreme<float>;

  explicit ArgminInput(const Workload& workload);

  template <typename Result>
  ArgminJob<float, Result> job(Result* result, Scratch& scratch, cudaStream_t stream) const {
    return {elements(), count(), result, scratch, stream};
  }

  [[nodiscard]] Verdict judge(Smallest got) const;
  /// For the minimum alone.
  [[nodiscard]] Verdict judge(float got) const { return judge({got, expected_.index}); }
  /// For the index alone.
  [[nodiscard]] Verdict judge(std::size_t got) const { return judge({expected_.value, got}); }

  void show(const Smallest* result, Exhibit& exhibit) const;

 private:
  Smallest expected_{};
};

/// The CPU's rule: whether a later value takes the place of an earlier one.
inline bool replaces(float later, float earlier) {
  return !(later >= earlier) && !std::isnan(earlier);
}

}  // namespace ladder
