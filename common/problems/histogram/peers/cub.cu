// CUB gets 32-bit counters, with which it is fastest. They are widened only to be judged.
#include <array>
#include <cub/device/device_histogram.cuh>
#include <type_traits>

#include "families/reduction/device_trial.hpp"
#include "histogram/input.hpp"
#include "peers/cub_call.hpp"

namespace ladder {
namespace {

template <typename T>
class CubTrial final : public InputTrial<HistogramInput<T>> {
 public:
  using InputTrial<HistogramInput<T>>::InputTrial;

  void poison(cudaStream_t stream) override {
    ladder::poison(counts_.get(), kBins, stream);
    scratch_.poison(stream);
  }

  void launch(cudaStream_t stream) override {
    using Level = std::conditional_t<std::is_integral_v<T>, int, T>;
    const Level end = std::is_integral_v<T> ? kBins : 1;
    scratch_.rewind();
    call_cub(scratch_, [&](void* scratch, std::size_t& bytes) {
      return cub::DeviceHistogram::HistogramEven(scratch, bytes, this->input().elements(),
                                                 counts_.get(), kBins + 1, Level{0}, end,
                                                 static_cast<int>(this->input().count()), stream);
    });
  }

  Verdict judge() override {
    std::array<unsigned, kBins> narrow{};
    download(narrow.data(), counts_.get(), kBins);
    const std::vector<unsigned long long> wide(narrow.begin(), narrow.end());
    const auto on_device = allocate<unsigned long long>(kBins);
    upload(on_device.get(), wide.data(), kBins);
    return this->input().judge(on_device.get());
  }

  [[nodiscard]] std::size_t scratch_bytes() const override { return scratch_.bytes(); }

 private:
  static constexpr int kBins = HistogramInput<T>::kBins;
  DeviceMemory<unsigned> counts_ = allocate<unsigned>(kBins);
  Scratch scratch_;
};

const bool kAdded = add_cub_peer<CubTrial<std::uint8_t>, CubTrial<float>>();

}  // namespace
}  // namespace ladder
