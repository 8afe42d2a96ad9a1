#pragma once

#include <memory>

#include "families/reduction/input.hpp"
#include "select/job.hpp"

namespace ladder {

/// Values lie between 0 and 1, and half are kept. `few`: 1% are. `most`: 99% are. `none`: none is.
/// `negative`: all are 1 lower, and so is the level, which a padding of zeros would then pass.
class SelectInput : public ArrayInput<float> {
 public:
  static constexpr const char* kProblem = "select";

  explicit SelectInput(const Workload& workload);

  [[nodiscard]] float level() const { return level_; }
  [[nodiscard]] std::size_t kept() const { return kept_; }
  /// `output` is on the device, and was poisoned.
  [[nodiscard]] Verdict judge(const float* output, std::size_t kept) const;
  /// Both are on the device.
  void show(const float* output, const std::size_t* kept, Exhibit& exhibit) const;

 private:
  float level_;
  std::size_t kept_ = 0;
  /// As long as the input: what is kept, and then the poison.
  std::unique_ptr<float[]> expected_;
};

}  // namespace ladder
