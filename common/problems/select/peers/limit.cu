// The limit: the fastest kernel that reads the whole input, and writes as much as is kept.
#include "limits/copy_share.cuh"
#include "select/trial.hpp"

namespace ladder {
namespace {

class LimitOfSelect final : public SelectTrial {
 public:
  explicit LimitOfSelect(const Workload& workload) : SelectTrial(workload) {
    SharedCopy::require_whole_tiles(workload);
  }

  void launch(cudaStream_t stream) override {
    copy().run(input().elements(), output(), checksum_.get(), /*adds=*/false, stream);
  }

  Verdict judge() override {
    return copy().judge(input().elements(), output(), checksum_.get(), input().arrays[0].checksum);
  }

  [[nodiscard]] int tunings() const override { return SharedCopy::kTunings; }

 private:
  [[nodiscard]] SharedCopy copy() const { return {tuning, input().count(), input().kept()}; }

  DeviceMemory<unsigned> checksum_ = allocate<unsigned>(1);
};

const bool kAdded = add_trials<LimitOfSelect>("limit");

}  // namespace
}  // namespace ladder
