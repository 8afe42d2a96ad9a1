#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/std/functional>

#include "families/segments/peers/keys.cuh"
#include "peers/cub_call.hpp"
#include "segment_sum/input.hpp"

namespace ladder {
namespace {

void by_offsets(const SegmentSumJob<float>& job) {
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, job.input, job.sums,
                                           static_cast<int>(job.segments), job.offsets,
                                           job.offsets + 1, job.stream);
  });
}

__global__ void spread_out(const int* keys, const float* totals, const int* found, float* sums) {
  const unsigned place = blockIdx.x * blockDim.x + threadIdx.x;
  if (static_cast<int>(place) < *found) sums[keys[place]] = totals[place];
}

/// It gives a key and a total for each segment that is not empty.
class SumByKey final : public ByKeyTrial<SegmentSumInput> {
 public:
  using ByKeyTrial::ByKeyTrial;

  void launch(cudaStream_t stream) override {
    scratch_.rewind();
    call_cub(scratch_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceReduce::ReduceByKey(
          scratch, bytes, keys_.get(), found_keys_.get(), input().elements(), result_.get(),
          found_.get(), cuda::std::plus<>{}, static_cast<int>(input().count()), stream);
    });
  }

  /// Putting the empty segments back is not timed.
  Verdict judge() override {
    const std::size_t segments = input().segments();
    const DeviceMemory<float> sums = allocate<float>(segments);
    check(cudaMemset(sums.get(), 0, segments * sizeof(float)), "clearing the sums");
    if (input().count() > 0) {
      spread_out<<<blocks_for(segments, 256), 256>>>(found_keys_.get(), result_.get(), found_.get(),
                                                     sums.get());
    }
    check(cudaDeviceSynchronize(), "spreading the sums out");
    return input().judge(sums.get());
  }

 private:
  DeviceMemory<int> found_keys_ = allocate<int>(input().segments());
  DeviceMemory<int> found_ = allocate<int>(1);
};

const bool kAdded = add_cub_peer<SumByKey>() &&
                    add_cub_peer<DeviceTrial<SegmentSumInput, &by_offsets>>("cub_segmented");

}  // namespace
}  // namespace ladder
