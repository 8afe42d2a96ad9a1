#pragma once

#include <array>

#include "families/reduction/input.hpp"
#include "histogram/job.hpp"

namespace ladder {

/// Random bytes, or floats from 0 up to 1 in as many even bins. `one_value`: all are the same.
template <typename T>
class HistogramInput : public ArrayInput<T> {
 public:
  static constexpr const char* kProblem = "histogram";
  static constexpr std::size_t kBins = 256;

  explicit HistogramInput(const Workload& workload);

  HistogramJob<T> job(unsigned long long* counts, Scratch& scratch, cudaStream_t stream) const {
    return {this->elements(), this->count(), counts, scratch, stream};
  }

  [[nodiscard]] std::size_t result_count() const { return kBins; }
  [[nodiscard]] Verdict judge(const unsigned long long* on_device) const;
  void show(const unsigned long long* on_device, Exhibit& exhibit) const;

 private:
  using Counts = std::array<unsigned long long, kBins>;
  Counts expected_{};
};

}  // namespace ladder
