#include <warpladder/cross_entropy.cuh>

#include "cross_entropy_backward/input.hpp"

namespace ladder {
namespace {

template <typename T>
class LibraryTrial final : public CrossEntropyBackwardTrial<T> {
 public:
  using CrossEntropyBackwardTrial<T>::CrossEntropyBackwardTrial;

  void launch(cudaStream_t stream) override {
    const auto& input = this->input();
    check(warpladder::cross_entropy_backward(
        input.loss_gradient.get(), input.elements(), {input.matrix.rows, input.matrix.columns, 1},
        input.classes.get(), {input.sums.get(), input.counted.get()}, this->output(),
        {warpladder::LossReduction::kMean, kIgnoredClass}, stream));
  }

  Verdict judge() override {
    return this->input().judge_rounds(this->output(), this->input().gradients_of_round);
  }
};

const bool kAdded = add_trials<LibraryTrial<float>, LibraryTrial<__nv_bfloat16>>(kLibrary);

}  // namespace
}  // namespace ladder
