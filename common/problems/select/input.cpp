#include "select/input.hpp"

#include <cstring>

#include "cases/array_verdict.hpp"
#include "cases/exhibit.hpp"

namespace ladder {
namespace {

bool same_bits(float got, float right) { return checksum_of(got, 0) == checksum_of(right, 0); }

}  // namespace

SelectInput::SelectInput(const Workload& workload)
    : level_(workload.special == "few"    ? 0.99F
             : workload.special == "most" ? 0.01F
             : workload.special == "none" ? 2.0F
                                          : 0.5F) {
  if (add_if_unfilled(workload)) return;
  const std::size_t count = workload.count;
  require_host_memory(count * sizeof(float));
  require_device_memory(2 * count * sizeof(float));
  const float lower = workload.special == "negative" ? 1 : 0;
  level_ -= lower;
  const auto value_at = [&](std::size_t index) {
    return static_cast<float>(workload.values ? workload.values(index)
                                              : uniform(index, 0, 1) - lower);
  };
  add_array(count, workload.offset, value_at);

  expected_.reset(new float[count]);
  for (std::size_t index = 0; index < count; ++index) {
    expected_[kept_] = value_at(index);
    kept_ += expected_[kept_] >= level_ ? 1 : 0;
  }
  std::memset(expected_.get() + kept_, 0xff, (count - kept_) * sizeof(float));
}

Verdict SelectInput::judge(const float* output, std::size_t kept) const {
  if (kept != kept_) return {false, to_text(kept) + " kept", to_text(kept_) + " kept"};
  const std::size_t rest = count() - kept;
  if (!judge_device_array(output + kept, expected_.get() + kept, {1, 1, rest}, same_bits).right) {
    return {false, "a write past the kept elements", "none"};
  }
  return judge_device_array(output, expected_.get(), {1, 1, kept}, same_bits);
}

void SelectInput::show(const float* output, const std::size_t* kept, Exhibit& exhibit) const {
  Exhibit::Array& shown = exhibit.output("output", output, expected_.get(), {count()}, same_bits);
  shown.counted_by = "place";
  // Past the kept elements, only a stray write is worth a look.
  std::size_t& end = shown.shape.front();
  while (end > kept_ && !shown.wrong[end - 1]) --end;
  exhibit.output("kept", kept, &kept_, {});

  // The input is shown at the element that belongs in the first wrong place.
  const std::vector<float> values = Exhibit::downloaded(elements(), count());
  const std::size_t place = shown.first_wrong().value_or(kept_);
  std::size_t source = 0;
  for (std::size_t passed = 0; source < count(); ++source) {
    if (values[source] >= level_ && passed++ == place) break;
  }
  exhibit.input("input", values, {count()}).focus = source;
  exhibit.parameter("level", level_);
}

}  // namespace ladder
