// The limit: the fastest kernel that reads the elements and the offsets, and writes as much as the
// result, if that counts.
#pragma once

#include <memory>

#include "families/reduction/device_trial.hpp"
#include "limits/copy_share.cuh"

namespace ladder {

template <typename Input>
class SegmentsLimitTrial final : public InputTrial<Input> {
 public:
  /// It reads a copy of both arrays, one after the other, filled up with zeros to whole tiles.
  explicit SegmentsLimitTrial(const Workload& workload) : InputTrial<Input>(workload) {
    check(cudaMemset(packed_.get(), 0, words_read_ * sizeof(unsigned)),
          "clearing the limit's input");
    unsigned* next = packed_.get();
    for (const Region& region : this->input().must_read) {
      check(cudaMemcpy(next, region.memory, region.bytes, cudaMemcpyDeviceToDevice),
            "copying the limit's input");
      next += region.bytes / sizeof(unsigned);
      right_checksum_ ^= region.checksum;
    }
    check(cudaDeviceSynchronize(), "copying the limit's input");
  }

  void poison(cudaStream_t stream) override {
    ladder::poison(output_.get(), words_written_, stream);
  }

  void launch(cudaStream_t stream) override {
    copy().run(packed_.get(), output_.get(), checksum_.get(), /*adds=*/false, stream);
  }

  Verdict judge() override {
    return copy().judge(packed_.get(), output_.get(), checksum_.get(), right_checksum_);
  }

  [[nodiscard]] int tunings() const override { return SharedCopy::kTunings; }

 private:
  static std::size_t in_whole_tiles(std::size_t words) {
    return blocks_for(words, SharedCopy::kLargestTile) * SharedCopy::kLargestTile;
  }

  [[nodiscard]] SharedCopy copy() const { return {this->tuning, words_read_, words_written_}; }

  std::size_t words_read_ = in_whole_tiles(this->input().count() + this->input().segments() + 1);
  std::size_t words_written_ = in_whole_tiles(this->input().result_count());
  DeviceMemory<unsigned> packed_ = allocate<unsigned>(words_read_);
  DeviceMemory<float> output_ = allocate<float>(words_written_);
  DeviceMemory<unsigned> checksum_ = allocate<unsigned>(1);
  unsigned right_checksum_ = 0;
};

}  // namespace ladder
