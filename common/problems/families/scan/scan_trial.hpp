#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "cases/registry.hpp"
#include "families/scan/input.hpp"
#include "inputs/element_types.hpp"
#include "scan/job.hpp"

namespace ladder {

struct ScanProblem {
  const char* name;
  ScanRule rule;
};

/// What every variant of a scan shares: its input.
template <typename T, typename Sum>
class ScanTrial : public Trial {
 public:
  using Element = T;

  ScanTrial(const Workload& workload, ScanRule rule)
      : input_(ScanInput<T, Sum>::make(workload, rule)) {}
  [[nodiscard]] std::size_t bytes() const override {
    return input_->count * (sizeof(T) + sizeof(Sum));
  }

 protected:
  [[nodiscard]] const ScanInput<T, Sum>& input() const { return *input_; }

 private:
  std::shared_ptr<const ScanInput<T, Sum>> input_;
};

/// Runs a function that takes a ScanJob: a stage's `launch`, or a peer in the same form.
template <auto Launch>
class ScanJobTrial;

template <typename T, typename Sum, void (*Launch)(const ScanJob<T, Sum>&)>
class ScanJobTrial<Launch> final : public ScanTrial<T, Sum> {
 public:
  using ScanTrial<T, Sum>::ScanTrial;

  void poison(cudaStream_t stream) override {
    ladder::poison(output(), this->input().count, stream);
    scratch_.poison(stream);
  }

  void launch(cudaStream_t stream) override {
    scratch_.rewind();
    const Matrix matrix = this->input().matrix;
    Launch({this->input().elements(), matrix.rows, matrix.columns, output(), scratch_, texture_,
            stream, this->input().batch});
  }

  Verdict judge() override { return this->input().judge_sums(output()); }
  void show(Exhibit& exhibit) const override { this->input().show(output(), exhibit); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 private:
  [[nodiscard]] Sum* output() const {
    return reinterpret_cast<Sum*>(memory_.get()) + this->input().offset;
  }

  DeviceMemory<std::byte> memory_ =
      allocate<std::byte>((this->input().offset + this->input().count) * sizeof(Sum));
  Scratch scratch_;
  InputTexture texture_{this->input().memory.get(), this->input().offset, this->input().count};
};

/// For a scan, a cap limits the length of one running sum: that is what makes a stage slow.
struct LineCap {
  std::size_t length = kNoCap;
  std::string reason = {};
};

bool add_scan_variant(const ScanProblem& problem, const std::string& name, const std::string& type,
                      Trial* (*make)(const Workload&, ScanRule), const LineCap& cap,
                      Execution execution);

template <typename TrialType>
bool add_scan_variant(const ScanProblem& problem, const std::string& name, const LineCap& cap = {},
                      Execution execution = Execution::kEnqueued) {
  return add_scan_variant(problem, name, type_name<typename TrialType::Element>(),
                          new_trial<TrialType>, cap, execution);
}

}  // namespace ladder
