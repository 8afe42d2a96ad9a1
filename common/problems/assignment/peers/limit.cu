// The limit: the fastest kernel that reads and writes as much as a case must. Like a `solve`, it is
// launched on the default stream.
#include <algorithm>
#include <memory>

#include "assignment/case_file.hpp"
#include "cases/registry.hpp"
#include "limits/copy_share.cuh"
#include "limits/read_only.hpp"
#include "runtime.hpp"

namespace ladder::assignment {
namespace {

class LimitOfCase final : public Trial {
 public:
  explicit LimitOfCase(const CaseFile& given)
      : bytes_(given.bytes_read + given.bytes_written),
        written_(std::min(given.bytes_written, bytes_ / 2) / 4),
        read_(bytes_ / 4 - written_) {
    if (read_ < SharedCopy::kLargestTile) throw DoesNotFit("the limit needs a whole tile");
  }

  void poison(cudaStream_t stream) override { ladder::poison(input_.get(), read_, stream); }

  void launch(cudaStream_t /*stream*/) override {
    if (only_reads()) {
      read_only(input_.get(), read_ * 4, tuning, {nullptr, sink_.get()}, nullptr);
    } else {
      SharedCopy{tuning, read_, written_}.run(input_.get(), output_.get(), sink_.get(), false,
                                              nullptr);
    }
  }

  /// The benchmark judges the same kernels, as the limits of the sum and of select.
  Verdict judge() override { return {true, "no result", "no result"}; }

  [[nodiscard]] std::size_t bytes() const override { return bytes_; }
  [[nodiscard]] int tunings() const override {
    return only_reads() ? read_only_tunings() : SharedCopy::kTunings;
  }

 private:
  [[nodiscard]] bool only_reads() const { return written_ <= read_ / 100; }

  std::size_t bytes_;
  /// In words of 32 bits, like the next.
  std::size_t written_;
  std::size_t read_;
  DeviceMemory<unsigned> input_ = allocate<unsigned>(read_);
  DeviceMemory<unsigned> output_ = allocate<unsigned>(written_ + SharedCopy::kLargestTile);
  DeviceMemory<unsigned> sink_ = allocate<unsigned>(1);
};

std::unique_ptr<Trial> limit_of(const Workload& workload) {
  return std::make_unique<LimitOfCase>(read_case(workload.special, /*with_values=*/false));
}

const bool kAdded = add_variant({"assignment", "limit", "case", limit_of, Execution::kWaitsForGpu});

}  // namespace
}  // namespace ladder::assignment
