// CUB and Thrust.
#include <thrust/execution_policy.h>
#include <thrust/find.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/system/cuda/execution_policy.h>

#include <climits>
#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>

#if CUB_VERSION >= 300300
#include <cub/device/device_find.cuh>
#endif

#include "families/reduction/host_trial.hpp"
#include "peers/cub_call.hpp"
#include "threshold/input.hpp"

namespace ladder {
namespace {

struct Range {
  int first;
  int last;

  operator warpladder::Bounds() const {
    if (last < 0) return ThresholdInput::kNone;
    return {true, static_cast<std::size_t>(first), static_cast<std::size_t>(last)};
  }
};

struct RangeAt {
  const float* input;
  float threshold;

  __host__ __device__ Range operator()(int index) const {
    return input[index] >= threshold ? Range{index, index} : Range{INT_MAX, -1};
  }
};

struct Widen {
  __host__ __device__ Range operator()(Range left, Range right) const {
    return {left.first < right.first ? left.first : right.first,
            left.last > right.last ? left.last : right.last};
  }
};

/// A reduction over indices, which reads everything.
void with_cub(const ThresholdJob<float, Range>& job) {
  const auto ranges = thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                                      RangeAt{job.input, job.threshold});
  call_cub(job.scratch, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Reduce(scratch, bytes, ranges, job.result,
                                     static_cast<int>(job.count), Widen{}, Range{INT_MAX, -1},
                                     job.stream);
  });
}

struct IsHit {
  float threshold;

  __host__ __device__ bool operator()(float value) const { return value >= threshold; }
};

/// A search from each end, which stops early.
warpladder::Bounds with_thrust(const ThresholdInput& input, ScratchAllocator& allocator,
                               cudaStream_t stream) {
  const auto policy = thrust::cuda::par(allocator).on(stream);
  const IsHit hit{ThresholdInput::kThreshold};
  const float* start = input.elements();
  const float* end = start + input.count();
  const float* first = thrust::find_if(policy, start, end, hit);
  if (first == end) return ThresholdInput::kNone;
  const auto last = thrust::find_if(policy, thrust::make_reverse_iterator(end),
                                    thrust::make_reverse_iterator(first), hit);
  return {true, static_cast<std::size_t>(first - start),
          static_cast<std::size_t>(last.base() - start) - 1};
}

const bool kAdded = add_cub_peer<DeviceTrial<ThresholdInput, &with_cub>>() &&
                    add_trials<ThrustTrial<&with_thrust>>("thrust", Execution::kWaitsForGpu);

#if CUB_VERSION >= 300300
/// The same two searches, with no trip to the host between them. So with no hit, both read it all.
class FindTrial final : public InputTrial<ThresholdInput> {
 public:
  using InputTrial::InputTrial;

  void poison(cudaStream_t stream) override {
    ladder::poison(steps_.get(), 2, stream);
    scratch_.poison(stream);
  }

  void launch(cudaStream_t stream) override {
    scratch_.rewind();
    const float* start = input().elements();
    find(start, steps_.get(), stream);
    find(thrust::make_reverse_iterator(start + input().count()), steps_.get() + 1, stream);
  }

  Verdict judge() override {
    const std::size_t from_start = download(steps_.get());
    const std::size_t from_end = download(steps_.get() + 1);
    const std::size_t count = input().count();
    if (from_start == count && from_end == count) return input().judge(ThresholdInput::kNone);
    return input().judge({true, from_start, count - 1 - from_end});
  }

  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 private:
  template <typename Values>
  void find(Values values, unsigned* steps, cudaStream_t stream) {
    if (input().count() == 0) throw DoesNotFit("CUB's search needs an element");
    call_cub(scratch_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceFind::FindIf(scratch, bytes, values, steps,
                                     IsHit{ThresholdInput::kThreshold},
                                     static_cast<int>(input().count()), stream);
    });
  }

  /// To the first hit from each end, or the count if there is none.
  DeviceMemory<unsigned> steps_ = allocate<unsigned>(2);
  Scratch scratch_;
};

const bool kAddedFind = add_cub_peer<FindTrial>("cub_find");
#endif

}  // namespace
}  // namespace ladder
