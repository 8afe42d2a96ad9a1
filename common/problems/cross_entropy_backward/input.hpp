// The gradient of the mean loss with respect to each score, from what the forward pass has left.
#pragma once

#include <vector>
#include <warpladder/loss_options.hpp>

#include "cross_entropy/input.hpp"
#include "families/reduction/device_trial.hpp"

namespace ladder {

template <typename T>
class CrossEntropyBackwardInput : public CrossEntropyInput<T> {
 public:
  static constexpr const char* kProblem = "cross_entropy_backward";

  explicit CrossEntropyBackwardInput(const Workload& workload);

  /// Holds each round of the rows in `output` against `expected`.
  [[nodiscard]] Verdict judge_rounds(const T* output,
                                     const std::vector<Approximate>& expected) const;

  DeviceMemory<float> loss_gradient = allocate<float>(1);
  DeviceMemory<warpladder::ExpSum<float>> sums;
  DeviceMemory<std::size_t> counted = allocate<std::size_t>(1);
  std::vector<Approximate> gradients_of_round;
};

/// What every variant shares: its input, and room for its output.
template <typename T>
class CrossEntropyBackwardTrial : public InputTrial<CrossEntropyBackwardInput<T>> {
 public:
  explicit CrossEntropyBackwardTrial(const Workload& workload)
      : InputTrial<CrossEntropyBackwardInput<T>>(workload),
        memory_(allocate<T>(workload.offset + workload.count)),
        offset_(workload.offset) {}

  void poison(cudaStream_t stream) final {
    ladder::poison(output(), this->input().count(), stream);
  }

 protected:
  [[nodiscard]] T* output() const { return memory_.get() + offset_; }

 private:
  DeviceMemory<T> memory_;
  std::size_t offset_;
};

}  // namespace ladder
