// The limit of a reduction whose result may count: it reads the input, and writes as much too.
#pragma once

#include <memory>
#include <type_traits>

#include "families/reduction/device_trial.hpp"
#include "limits/copy_share.cuh"

namespace ladder {

template <typename Input>
class WritingLimitTrial final : public InputTrial<Input> {
  static_assert(std::is_same_v<typename Input::Element, float>);

 public:
  explicit WritingLimitTrial(const Workload& workload) : InputTrial<Input>(workload) {
    SharedCopy::require_whole_tiles(workload);
    // Or it would round its writes down, and be too fast.
    if (words() % SharedCopy::kLargestTile != 0) throw DoesNotFit("the limit writes whole tiles");
  }

  void poison(cudaStream_t stream) override { ladder::poison(output_.get(), words(), stream); }

  void launch(cudaStream_t stream) override {
    copy().run(array().elements, output_.get(), checksum_.get(), /*adds=*/false, stream);
  }

  Verdict judge() override {
    return copy().judge(array().elements, output_.get(), checksum_.get(), array().checksum);
  }

  [[nodiscard]] int tunings() const override { return SharedCopy::kTunings; }

 private:
  [[nodiscard]] const auto& array() const { return this->input().arrays.front(); }
  [[nodiscard]] std::size_t words() const { return this->input().must_write / sizeof(float); }
  [[nodiscard]] SharedCopy copy() const { return {this->tuning, array().count, words()}; }

  DeviceMemory<float> output_ = allocate<float>(words());
  DeviceMemory<unsigned> checksum_ = allocate<unsigned>(1);
};

/// Where the result does not count, the limit only reads.
template <typename Input, typename Writing = WritingLimitTrial<Input>>
bool add_writing_limit() {
  const auto prepare = [](const Workload& workload) -> std::unique_ptr<Trial> {
    const SharedInput input = last_input_of<Input>(workload);
    if (static_cast<const Input*>(input.get())->must_write == 0) {
      return std::make_unique<LimitTrial<Input>>(workload);
    }
    return std::make_unique<Writing>(workload);
  };
  return add_variant({Input::kProblem, "limit", type_name<typename Input::Element>(), prepare});
}

}  // namespace ladder
