#include "histogram/input.hpp"

#include <algorithm>
#include <cstdint>
#include <type_traits>

namespace ladder {

template <typename T>
HistogramInput<T>::HistogramInput(const Workload& workload) {
  constexpr double kEnd = std::is_integral_v<T> ? kBins : 1;
  const bool one_value = workload.special == "one_value";
  const auto value_at = [&](std::size_t index) {
    return static_cast<T>(workload.values ? workload.values(index)
                                          : uniform(one_value ? 0 : index, 0, kEnd));
  };
  this->add_array(workload.count, workload.offset, value_at);
  expected_ = summarise<Counts>(
      workload.count,
      [&](Counts& counts, std::size_t index) {
        ++counts[static_cast<std::size_t>(value_at(index) * (kBins / kEnd))];
      },
      [](Counts& counts, const Counts& later) {
        for (std::size_t bin = 0; bin < kBins; ++bin) counts[bin] += later[bin];
      });
}

template <typename T>
Verdict HistogramInput<T>::judge(const unsigned long long* on_device) const {
  Counts got{};
  download(got.data(), on_device, kBins);
  const std::size_t bin =
      std::mismatch(got.begin(), got.end() - 1, expected_.begin()).first - got.begin();
  return {got[bin] == expected_[bin], to_text(got[bin]) + " in bin " + to_text(bin),
          to_text(expected_[bin])};
}

template class HistogramInput<std::uint8_t>;
template class HistogramInput<float>;

}  // namespace ladder
