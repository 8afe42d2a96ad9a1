#pragma once

#include "families/reduction/device_trial.hpp"
#include "select/input.hpp"

namespace ladder {

/// What every variant of select shares: its input, and room for all of it in the output.
class SelectTrial : public Trial {
 public:
  using Input = SelectInput;

  explicit SelectTrial(const Workload& workload)
      : input_(last_input<Input>("", workload, [&] { return Input(workload); })) {}

  void poison(cudaStream_t stream) override { ladder::poison(output(), input_->count(), stream); }
  [[nodiscard]] std::size_t bytes() const final {
    return (input_->count() + input_->kept()) * sizeof(float);
  }

 protected:
  [[nodiscard]] const Input& input() const { return *input_; }
  [[nodiscard]] float* output() const { return output_.get(); }

 private:
  std::shared_ptr<const Input> input_;
  DeviceMemory<float> output_ = allocate<float>(input_->count());
};

/// Runs a stage's `launch`, or a peer in the same form.
template <void (*Launch)(const SelectJob<float>&)>
class SelectJobTrial final : public SelectTrial {
 public:
  using SelectTrial::SelectTrial;

  void poison(cudaStream_t stream) override {
    SelectTrial::poison(stream);
    ladder::poison(kept_.get(), 1, stream);
    scratch_.poison(stream);
  }

  void launch(cudaStream_t stream) override {
    scratch_.rewind();
    Launch({input().elements(), input().count(), input().level(), output(), kept_.get(), scratch_,
            stream});
  }

  Verdict judge() override { return input().judge(output(), download(kept_.get())); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 private:
  DeviceMemory<std::size_t> kept_ = allocate<std::size_t>(1);
  Scratch scratch_;
};

}  // namespace ladder
