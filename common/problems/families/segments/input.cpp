#include "families/segments/input.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "cases/array_verdict.hpp"
#include "cases/exhibit.hpp"
#include "families/segments/lengths.hpp"

namespace ladder {
namespace {

/// The poison is a NaN too, but not one that an addition makes.
bool same_sum(float got, float right) {
  return std::isnan(right) ? std::isnan(got) && checksum_of(got, 0) != ~0U : got == right;
}

}  // namespace

SegmentsInput::SegmentsInput(const Workload& workload, SegmentResult result)
    : scans_(result == SegmentResult::kRunningSums) {
  const std::size_t count = workload.count;
  if (count > INT_MAX) throw DoesNotFit("the offsets have 32 bits");
  if (add_if_unfilled(workload)) {
    // A right kernel may rely on its offsets, so even a rehearsal gets true ones.
    const std::size_t segments = (count + kUsualMeanLength - 1) / kUsualMeanLength;
    offsets_ = make_array<int>(segments + 1, 0, [&](std::size_t segment) {
      return static_cast<int>(std::min(segment * kUsualMeanLength, count));
    });
    return;
  }

  require_host_memory(2 * count * sizeof(float));
  const std::vector<int> starts = offsets_for(workload.special, count);
  const ExactValues<float> seeded(count);
  const auto value_at = [&](std::size_t index) {
    return workload.values ? static_cast<float>(workload.values(index)) : seeded(index);
  };
  add_array(count, workload.offset, value_at);
  offsets_ = make_array<int>(starts.size(), workload.offset,
                             [&](std::size_t segment) { return starts[segment]; });
  must_read.push_back({offsets(), starts.size() * sizeof(int), offsets_.checksum});
  add_result(result_count() * sizeof(float));

  // A core takes the segments that start in its part. One more place is for empty ones at the end.
  expected_.reset(new float[result_count()]);
  parallel_chunks(count + 1, [&](std::size_t first, std::size_t end) {
    std::size_t segment =
        std::lower_bound(starts.begin(), starts.end(), static_cast<int>(first)) - starts.begin();
    for (; segment < segments() && static_cast<std::size_t>(starts[segment]) < end; ++segment) {
      double sum = 0;
      for (int index = starts[segment]; index < starts[segment + 1]; ++index) {
        sum += value_at(index);
        if (scans_) expected_[index] = static_cast<float>(sum);
      }
      if (!scans_) expected_[segment] = static_cast<float>(sum);
    }
  });
}

Verdict SegmentsInput::judge(const float* result) const {
  return judge_device_array(result, expected_.get(), {1, 1, result_count()}, same_sum);
}

void SegmentsInput::show(const float* result, Exhibit& exhibit) const {
  Exhibit::Array& shown = exhibit.output(scans_ ? "output" : "sums", result, expected_.get(),
                                         {result_count()}, same_sum);
  if (!scans_) shown.counted_by = "segment";

  // The inputs are shown at the segment that goes wrong first.
  const std::vector<int> starts = Exhibit::downloaded(offsets(), segments() + 1);
  const std::size_t place = shown.first_wrong().value_or(0);
  const auto next = std::upper_bound(starts.begin(), starts.end(), static_cast<int>(place));
  exhibit.input("input", elements(), {count()}).focus = scans_ ? place : starts[place];
  Exhibit::Array& bounds = exhibit.input("offsets", starts, {starts.size()});
  bounds.counted_by = "segment";
  bounds.focus = scans_ ? next - starts.begin() - 1 : place;
}

}  // namespace ladder
