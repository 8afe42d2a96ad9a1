#include "cross_entropy_backward/input.hpp"
#include "limits/copy.cuh"

namespace ladder {
namespace {

template <typename T>
class CopyTrial final : public CrossEntropyBackwardTrial<T> {
 public:
  explicit CopyTrial(const Workload& workload) : CrossEntropyBackwardTrial<T>(workload) {
    if (workload.count == 0 || workload.offset > 0) {
      throw DoesNotFit("the copy needs an aligned input");
    }
  }

  void launch(cudaStream_t stream) override {
    Copier<T, T>::copy(this->input().elements(), this->input().count(), this->output(),
                       this->tuning, stream);
  }

  Verdict judge() override {
    std::vector<Approximate> scores;
    scores.reserve(this->input().scores_of_round.size());
    for (const T score : this->input().scores_of_round) {
      scores.push_back({static_cast<float>(score), 0});
    }
    return this->input().judge_rounds(this->output(), scores);
  }

  [[nodiscard]] int tunings() const override { return Copier<T, T>::tunings(); }
};

const bool kAdded = add_trials<CopyTrial<float>, CopyTrial<__nv_bfloat16>>("limit");

}  // namespace
}  // namespace ladder
