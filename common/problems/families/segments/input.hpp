// An array that is cut into segments, and each segment's total or running sums.
#pragma once

#include <cstddef>
#include <memory>

#include "families/reduction/input.hpp"
#include "scratch.hpp"

namespace ladder {

enum class SegmentResult { kTotals, kRunningSums };

/// lengths.hpp has its special inputs. Its values make every sum exact, in any order.
class SegmentsInput : public ArrayInput<float> {
 public:
  SegmentsInput(const Workload& workload, SegmentResult result);

  [[nodiscard]] const int* offsets() const { return offsets_.elements; }
  [[nodiscard]] std::size_t segments() const { return offsets_.count - 1; }
  [[nodiscard]] std::size_t result_count() const { return scans_ ? count() : segments(); }

  /// Both take the result on the device.
  [[nodiscard]] Verdict judge(const float* result) const;
  void show(const float* result, Exhibit& exhibit) const;

 private:
  bool scans_;
  InputArray<int> offsets_;
  std::unique_ptr<float[]> expected_;
};

/// The input of one problem, whose `Job` has the fields of SegmentSumJob.
template <typename Job, SegmentResult Result>
struct SegmentsInputFor : SegmentsInput {
  explicit SegmentsInputFor(const Workload& workload) : SegmentsInput(workload, Result) {}

  Job job(float* result, Scratch& scratch, cudaStream_t stream) const {
    return {elements(), count(), offsets(), segments(), result, scratch, stream};
  }
};

}  // namespace ladder
