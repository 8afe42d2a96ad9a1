// The limit: the fastest kernel that reads the whole input, and writes as much as is kept.
#include <vector>

#include "limits/copy_share.cuh"
#include "select/trial.hpp"

namespace ladder {
namespace {

class LimitOfSelect final : public SelectTrial {
 public:
  explicit LimitOfSelect(const Workload& workload) : SelectTrial(workload) {
    if (workload.count == 0 || workload.count % SharedCopy::kLargestTile != 0 ||
        workload.offset > 0) {
      throw DoesNotFit("the limit needs whole, aligned tiles");
    }
  }

  void launch(cudaStream_t stream) override { run(/*adds=*/false, stream); }

  /// The output of the timed run and the checksum of another must add up to the input's.
  Verdict judge() override {
    std::vector<unsigned> words(copy().share().written * copy().tile_size());
    download(words.data(), reinterpret_cast<const unsigned*>(output()), words.size());
    check(cudaMemset(checksum_.get(), 0, sizeof(unsigned)), "clearing the checksum");
    run(/*adds=*/true, nullptr);
    unsigned got = download(checksum_.get());
    for (const unsigned word : words) got ^= word;
    const unsigned right = input().arrays[0].checksum;
    return {got == right, "checksum " + to_text(got), "checksum " + to_text(right)};
  }

  [[nodiscard]] int tunings() const override { return SharedCopy::kTunings; }

 private:
  [[nodiscard]] SharedCopy copy() const { return {tuning, input().count(), input().kept()}; }

  void run(bool adds, cudaStream_t stream) const {
    copy().run(input().elements(), output(), checksum_.get(), adds, stream);
  }

  DeviceMemory<unsigned> checksum_ = allocate<unsigned>(1);
};

const bool kAdded = add_trials<LimitOfSelect>("limit");

}  // namespace
}  // namespace ladder
