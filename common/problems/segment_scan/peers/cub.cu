#include <cstdint>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>

#if CUB_VERSION >= 300300
#include <cub/device/device_segmented_scan.cuh>
#endif

#include "families/segments/peers/keys.cuh"
#include "peers/cub_call.hpp"
#include "segment_scan/input.hpp"

namespace ladder {
namespace {

class ScanByKey final : public ByKeyTrial<SegmentScanInput> {
 public:
  using ByKeyTrial::ByKeyTrial;

  void launch(cudaStream_t stream) override {
    scratch_.rewind();
    call_cub(scratch_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys_.get(), input().elements(),
                                                result_.get(), static_cast<int>(input().count()),
                                                cuda::std::equal_to<>{}, stream);
    });
  }

  Verdict judge() override { return input().judge(result_.get()); }
};

const bool kAdded = add_cub_peer<ScanByKey>();

#if CUB_VERSION >= 300300
void by_offsets(const SegmentScanJob<float>& job) {
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
        scratch, bytes, job.input, job.output, job.offsets, job.offsets + 1,
        static_cast<std::int64_t>(job.segments), job.stream);
  });
}

const bool kAddedSegmented =
    add_cub_peer<DeviceTrial<SegmentScanInput, &by_offsets>>("cub_segmented");
#endif

}  // namespace
}  // namespace ladder
