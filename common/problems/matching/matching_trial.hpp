#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cases/registry.hpp"
#include "matching/input.hpp"
#include "matching/job.hpp"

namespace ladder {

/// What every variant of the matching shares: its input.
class MatchingTrial : public Trial {
 public:
  explicit MatchingTrial(const Workload& workload) : input_(matching_input(workload)) {}
  [[nodiscard]] std::size_t bytes() const final { return input_->bytes(); }

 protected:
  [[nodiscard]] const MatchingInput& input() const { return *input_; }

 private:
  std::shared_ptr<const MatchingInput> input_;
};

/// Runs a function that takes a MatchingJob, such as a stage's `launch`.
template <void (*Launch)(const MatchingJob&)>
class MatchingJobTrial final : public MatchingTrial {
 public:
  using MatchingTrial::MatchingTrial;

  void poison(cudaStream_t stream) override {
    ladder::poison(kept_.get(), input().pairs.count, stream);
    scratch_.poison(stream);
  }

  void launch(cudaStream_t stream) override {
    scratch_.rewind();
    Launch({input().pairs, kept_.get(), scratch_, stream});
  }

  Verdict judge() override {
    std::vector<std::uint8_t> got(input().pairs.count);
    download(got.data(), kept_.get(), got.size());
    return input().judge(got);
  }

  void show(Exhibit& exhibit) const override { input().show(kept_.get(), exhibit); }

  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 private:
  DeviceMemory<std::uint8_t> kept_ = allocate<std::uint8_t>(input().pairs.count);
  Scratch scratch_;
};

template <typename SomeTrial>
bool add_matching_variant(const std::string& name, Execution execution, std::size_t cap = kNoCap,
                          const std::string& cap_reason = {}) {
  return add_variant("matching", name, "i32", new_trial<SomeTrial>, execution, cap, cap_reason);
}

}  // namespace ladder
