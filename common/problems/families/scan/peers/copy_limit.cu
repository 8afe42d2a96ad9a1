#include <cuda_bf16.h>

#include <warpladder/sum_of.hpp>

#include "families/scan/peers/copy_limit.hpp"
#include "limits/copy.cuh"

namespace ladder {
namespace {

template <typename T, typename Sum = warpladder::SumOf<T>>
class LimitTrial final : public ScanTrial<T, Sum> {
 public:
  LimitTrial(const Workload& workload, ScanRule rule) : ScanTrial<T, Sum>(workload, rule) {
    if (workload.count == 0 || workload.offset > 0)
      throw DoesNotFit("the copy needs an aligned input");
  }

  void poison(cudaStream_t stream) override {
    ladder::poison(output_.get(), this->input().count, stream);
  }

  void launch(cudaStream_t stream) override {
    Copier<T, Sum>::copy(this->input().elements(), this->input().count, output_.get(), this->tuning,
                         stream);
  }

  Verdict judge() override { return this->input().judge_copy(output_.get()); }

  [[nodiscard]] int tunings() const override { return Copier<T, Sum>::tunings(); }

 private:
  DeviceMemory<Sum> output_ = allocate<Sum>(this->input().count);
};

}  // namespace

bool add_copy_limit(const ScanProblem& problem) {
  return add_scan_variant<LimitTrial<__nv_bfloat16>>(problem, "limit") &&
         add_scan_variant<LimitTrial<float>>(problem, "limit") &&
         add_scan_variant<LimitTrial<double>>(problem, "limit") &&
         add_scan_variant<LimitTrial<std::uint8_t>>(problem, "limit");
}

}  // namespace ladder
