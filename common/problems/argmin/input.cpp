#include "argmin/input.hpp"

#include <optional>

#include "cases/exhibit.hpp"

namespace ladder {

ArgminInput::ArgminInput(const Workload& workload) {
  if (add_if_unfilled(workload)) return;
  const auto range =
      static_cast<std::int64_t>(std::min<std::size_t>(workload.count / 8 + 2, 1 << 24));
  const bool least_at_end = workload.special == "least_at_end";
  const auto value_at = [&](std::size_t index) {
    if (workload.values) return static_cast<float>(workload.values(index));
    if (least_at_end && index + 1 == workload.count) return static_cast<float>(-range);
    const std::int64_t drawn = static_cast<std::int64_t>(random_bits(index) >> 32) * range >> 32;
    const std::int64_t centred = drawn - range / 2;
    return static_cast<float>(centred);
  };
  add_array(workload.count, workload.offset, value_at);

  using Best = std::optional<Smallest>;
  const auto join = [](Best& best, const Best& later) {
    if (!best || (later && replaces(later->value, best->value))) best = later;
  };
  const auto add = [&](Best& best, std::size_t index) {
    join(best, Smallest{value_at(index), index});
  };
  expected_ = summarise<Best>(workload.count, add, join).value_or(Smallest{});
}

Verdict ArgminInput::judge(Smallest got) const {
  const auto describe = [](Smallest one) {
    return to_text(one.value) + " at " + to_text(one.index);
  };
  const bool same =
      got.value == expected_.value || (std::isnan(got.value) && std::isnan(expected_.value));
  return {same && got.index == expected_.index, describe(got), describe(expected_)};
}

void ArgminInput::show(const Smallest* result, Exhibit& exhibit) const {
  exhibit.input("input", elements(), {count()}).focus = expected_.index;
  exhibit.output("value", &result->value, &expected_.value, {},
                 [&](float got, float) { return judge(got).right; });
  exhibit.output("index", &result->index, &expected_.index, {});
}

}  // namespace ladder
