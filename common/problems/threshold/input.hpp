#pragma once

#include <cstdint>

#include "families/reduction/input.hpp"
#include "threshold/job.hpp"

namespace ladder {

/// Plain: one element in 16 is a hit, in the middle half of the array only. `no_hit`: none is.
/// `hit_at_ends`: the first and the last element are. Chosen values are compared with kThreshold.
///
/// Nothing between the first hit and the last need be read, so it counts for no bytes.
class ThresholdInput : public ArrayInput<float> {
 public:
  static constexpr const char* kProblem = "threshold";
  static constexpr float kThreshold = 5;
  static constexpr warpladder::Bounds kNone{false, SIZE_MAX, SIZE_MAX};

  explicit ThresholdInput(const Workload& workload);

  template <typename Result>
  ThresholdJob<float, Result> job(Result* result, Scratch& scratch, cudaStream_t stream) const {
    return {elements(), count(), kThreshold, result, scratch, stream};
  }

  [[nodiscard]] Verdict judge(const warpladder::Bounds& got) const;
  void show(const warpladder::Bounds* result, Exhibit& exhibit) const;

 private:
  warpladder::Bounds expected_ = kNone;
};

}  // namespace ladder
