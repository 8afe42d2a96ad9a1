#include "histogram/input.hpp"

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "cases/exhibit.hpp"

namespace ladder {
namespace {

template <typename T>
constexpr double kEnd = std::is_integral_v<T> ? HistogramInput<T>::kBins : 1;

template <typename T>
std::size_t bin_of(T value) {
  return static_cast<std::size_t>(value * (HistogramInput<T>::kBins / kEnd<T>));
}

}  // namespace

template <typename T>
HistogramInput<T>::HistogramInput(const Workload& workload) {
  if (this->add_if_unfilled(workload)) return;
  const bool one_value = workload.special == "one_value";
  const auto value_at = [&](std::size_t index) {
    return static_cast<T>(workload.values ? workload.values(index)
                                          : uniform(one_value ? 0 : index, 0, kEnd<T>));
  };
  this->add_array(workload.count, workload.offset, value_at);
  expected_ = summarise<Counts>(
      workload.count, [&](Counts& counts, std::size_t index) { ++counts[bin_of(value_at(index))]; },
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

template <typename T>
void HistogramInput<T>::show(const unsigned long long* on_device, Exhibit& exhibit) const {
  Exhibit::Array& counts = exhibit.output("counts", on_device, expected_.data(), {kBins});
  counts.counted_by = "bin";
  counts.skips_zeros = true;
  const std::optional<std::size_t> wrong_bin = counts.first_wrong();
  const std::vector<T> values = Exhibit::downloaded(this->elements(), this->count());
  const auto in_it = std::find_if(values.begin(), values.end(),
                                  [&](T value) { return bin_of(value) == wrong_bin; });
  exhibit.input("input", values, {values.size()}).focus = in_it - values.begin();
}

template class HistogramInput<std::uint8_t>;
template class HistogramInput<float>;

}  // namespace ladder
