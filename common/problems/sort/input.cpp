#include "sort/input.hpp"

#include <algorithm>

#include "cases/exhibit.hpp"
#include "families/sorting/survey.hpp"

namespace ladder {
namespace {

constexpr std::size_t kMostSortedOnTheHost = std::size_t{1} << 19;

}  // namespace

template <typename T>
SortInput<T>::SortInput(const Workload& workload)
    : KeysInput<T>(workload, /*with_values=*/false),
      bits_(workload.special == "one_byte" && std::is_integral_v<T> ? 8 : 8 * sizeof(T)) {
  if (workload.unfilled) return;
  if (workload.count > kMostSortedOnTheHost) {
    hash_ = add_up<std::uint64_t>(workload.count,
                                  [&](std::size_t index) { return hash_of(this->key_at(index)); });
    return;
  }
  sorted_.resize(workload.count);
  for (std::size_t index = 0; index < workload.count; ++index) sorted_[index] = this->key_at(index);
  std::sort(sorted_.begin(), sorted_.end());
}

template <typename T>
Verdict SortInput<T>::judge(const T* output) const {
  const std::size_t count = this->count();
  if (count == sorted_.size()) return judge_device_array(output, sorted_.data(), {1, 1, count});

  const auto in_order = [](const T* key, const T*, bool first) { return first || key[-1] <= *key; };
  const Survey found = survey<T>(output, nullptr, count, in_order);
  if (const std::size_t place = found.first_wrong; place != Survey::kNone) {
    return {false, to_text(download(output + place)) + " in place " + to_text(place),
            "at least the " + to_text(download(output + place - 1)) + " before it"};
  }
  const bool same = found.hash == hash_;
  return {same, same ? "the input's keys" : "other keys than the input's", "the input's keys"};
}

template <typename T>
void SortInput<T>::show(const T* output, Exhibit& exhibit) const {
  if (this->count() != sorted_.size()) return;
  Exhibit::Array& shown = exhibit.output("output", output, sorted_.data(), {this->count()});
  shown.counted_by = "place";

  // The input is shown at a key that belongs in the first wrong place.
  const std::vector<T> keys = Exhibit::downloaded(this->elements(), this->count());
  Exhibit::Array& given = exhibit.input("input", keys, {keys.size()});
  if (const auto place = shown.first_wrong()) {
    given.focus = std::find(keys.begin(), keys.end(), sorted_[*place]) - keys.begin();
  }
  exhibit.parameter("bits", bits_);
}

template class SortInput<std::uint32_t>;
template class SortInput<std::uint64_t>;
template class SortInput<float>;

}  // namespace ladder
