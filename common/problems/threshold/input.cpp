#include "threshold/input.hpp"

#include "cases/exhibit.hpp"

namespace ladder {

namespace {

using warpladder::Bounds;

std::string describe(const Bounds& bounds) {
  // Poisoned memory is no valid bool.
  unsigned char found = 0;
  std::memcpy(&found, &bounds.found, 1);
  if (found > 1) return "nothing";
  std::string indices = to_text(bounds.first) + " and " + to_text(bounds.last);
  if (found == 1) return indices;
  return bounds.first == SIZE_MAX && bounds.last == SIZE_MAX ? "none" : "none, but " + indices;
}

void join(Bounds& bounds, const Bounds& later) {
  if (later.found) bounds = {true, bounds.found ? bounds.first : later.first, later.last};
}

}  // namespace

ThresholdInput::ThresholdInput(const Workload& workload) {
  if (add_if_unfilled(workload)) return;
  const std::size_t count = workload.count;
  const bool plain = workload.special.empty();
  const bool at_ends = workload.special == "hit_at_ends";
  const auto value_at = [&](std::size_t index) {
    if (workload.values) return static_cast<float>(workload.values(index));
    const std::uint64_t bits = random_bits(index);
    const bool hit = plain ? index >= count / 4 && index < count - count / 4 && bits >> 60 == 0
                           : at_ends && (index == 0 || index == count - 1);
    // Half the hits equal the threshold, which catches > for >=.
    return kThreshold +
           (hit ? static_cast<float>(bits & 1) : -static_cast<float>((bits & 1023) + 1) / 64);
  };
  add_array(count, workload.offset, value_at);

  const auto add = [&](Bounds& bounds, std::size_t index) {
    join(bounds, {value_at(index) >= kThreshold, index, index});
  };
  const auto bounds = summarise<Bounds>(count, add, join);
  if (!bounds.found) return;
  expected_ = bounds;
  if (bounds.first == bounds.last) return;

  const auto region = [&](std::size_t first, std::size_t size) -> Region {
    const auto fold = [](std::uint32_t& checksum, std::uint32_t part) { checksum ^= part; };
    const auto add_word = [&](std::uint32_t& checksum, std::size_t index) {
      checksum ^= checksum_of(value_at(first + index), index);
    };
    return {elements() + first, size * sizeof(float),
            summarise<std::uint32_t>(size, add_word, fold)};
  };
  must_read = {region(0, bounds.first + 1), region(bounds.last, count - bounds.last)};
}

Verdict ThresholdInput::judge(const Bounds& got) const {
  return {describe(got) == describe(expected_), describe(got), describe(expected_)};
}

void ThresholdInput::show(const Bounds* result, Exhibit& exhibit) const {
  // The input is shown at the outer of the two bounds that differ: a hit that was missed or made
  // up.
  const Bounds got = download(result);
  const std::size_t last = got.last < count() ? std::max(got.last, expected_.last) : expected_.last;
  const std::size_t outer =
      got.first == expected_.first ? last : std::min(got.first, expected_.first);
  Exhibit::Array& input = exhibit.input("input", elements(), {count()});
  if (outer < count()) input.focus = outer;
  exhibit.parameter("threshold", kThreshold);
  exhibit.output("found", &result->found, &expected_.found, {},
                 [](const bool& one, bool right) { return std::memcmp(&one, &right, 1) == 0; });
  exhibit.output("first", &result->first, &expected_.first, {});
  exhibit.output("last", &result->last, &expected_.last, {});
}

}  // namespace ladder
