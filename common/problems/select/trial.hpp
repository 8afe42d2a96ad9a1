#pragma once

#include "families/reduction/device_trial.hpp"
#include "select/input.hpp"

namespace ladder {

/// What every variant of select shares: its input, and room for all of it in the output.
class SelectTrial : public Trial {
 public:
  using Input = SelectInput;

  explicit SelectTrial(const Workload& workload) : input_(last_input_of<Input>(workload)) {}

  void poison(cudaStream_t stream) override { ladder::poison(output(), input().count(), stream); }
  [[nodiscard]] std::size_t bytes() const final {
    return (input().count() + input().kept()) * sizeof(float);
  }

 protected:
  [[nodiscard]] const Input& input() const { return *static_cast<const Input*>(input_.get()); }
  [[nodiscard]] float* output() const { return output_.get(); }

 private:
  SharedInput input_;
  DeviceMemory<float> output_ = allocate<float>(input().count());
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
  void show(Exhibit& exhibit) const override { input().show(output(), kept_.get(), exhibit); }
  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 private:
  DeviceMemory<std::size_t> kept_ = allocate<std::size_t>(1);
  Scratch scratch_;
};

}  // namespace ladder
