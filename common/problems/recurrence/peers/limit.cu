// The limit: the fastest kernel that reads two arrays and writes a third.
#include <array>
#include <warpladder/detail/blocks/vector.cuh>

#include "cases/array_verdict.hpp"
#include "inputs/parallel.hpp"
#include "recurrence/problem.hpp"

namespace ladder {
namespace {

template <unsigned Loads>
__global__ void add_tiles(const float4* left, const float4* right, std::size_t count,
                          float4* sums) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x * Loads + threadIdx.x;
  float4 own[Loads];
  float4 other[Loads];
#pragma unroll
  for (unsigned load = 0; load < Loads; ++load) {
    const std::size_t index = min(first + load * blockDim.x, count - 1);
    own[load] = left[index];
    other[load] = right[index];
  }
#pragma unroll
  for (unsigned load = 0; load < Loads; ++load) {
    const std::size_t index = first + load * blockDim.x;
    const float4 a = own[load];
    const float4 b = other[load];
    const float4 sum{a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
    if (index < count) warpladder::detail::Vector<float4, 1>::pack({sum}).store(sums + index);
  }
}

class LimitTrial final : public RowMapTrial<float> {
 public:
  LimitTrial(const RowMap& problem, const Workload& workload) : RowMapTrial(problem, workload) {
    if (workload.count == 0 || workload.count % 4 != 0 || workload.offset > 0) {
      throw DoesNotFit("the limit needs whole, aligned vectors");
    }
    sums_.reset(new float[workload.count]);
    parallel_chunks(workload.count,
                    [&, &values = input().values](std::size_t first, std::size_t end) {
                      for (std::size_t at = first; at < end; ++at)
                        sums_[at] = values[0][at] + values[1][at];
                    });
  }

  void launch(cudaStream_t stream) override {
    const unsigned threads = 128 << tuning / kKernels.size();
    const unsigned loads = 1 << tuning % kKernels.size();
    const std::size_t count = input().count / 4;
    const auto kernel = kKernels.at(tuning % kKernels.size());
    kernel<<<blocks_for(count, threads * loads), threads, 0, stream>>>(
        reinterpret_cast<const float4*>(input().array(0)),
        reinterpret_cast<const float4*>(input().array(1)), count,
        reinterpret_cast<float4*>(output()));
  }

  Verdict judge() override {
    return judge_device_array(output(), sums_.get(),
                              {1, input().matrix.rows, input().matrix.columns});
  }

  [[nodiscard]] int tunings() const override { return 3 * kKernels.size(); }

 private:
  static constexpr std::array kKernels{add_tiles<1>, add_tiles<2>, add_tiles<4>};
  std::unique_ptr<float[]> sums_;
};

const bool kAdded = add_row_variant<LimitTrial>(Recurrence::kRule, "limit");

}  // namespace
}  // namespace ladder
