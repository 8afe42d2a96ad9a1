#include "exact_sum/input.hpp"

#include "cases/exhibit.hpp"
#include "exact_sum/reference.hpp"

namespace ladder {

namespace {

float plain_value(std::size_t index) {
  return static_cast<float>(static_cast<std::int64_t>(random_bits(index))) * 0x1p-63F;
}

/// A large value has its negative as far from the end as it is from the start.
float wide_value(std::size_t index, std::size_t count) {
  const std::size_t mirror = count - 1 - index;
  const std::uint64_t shared = random_bits(std::min(index, mirror));
  const auto exponent = static_cast<std::uint32_t>((shared >> 32) * 221 >> 32);
  const bool cancels = exponent > 180;
  auto bits = static_cast<std::uint32_t>(cancels ? shared : random_bits(index));
  if (cancels && index > mirror) bits ^= 1U << 31;
  bits = (bits & 0x807fffffU) | exponent << 23;
  float value = 0;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

struct Summary {
  TrueSum total;
  double squares = 0;
};

}  // namespace

ExactSumInput::ExactSumInput(const Workload& workload) {
  if (add_if_unfilled(workload)) return;
  const bool wide = workload.special == "wide_range";
  const auto value_at = [&](std::size_t index) {
    if (workload.values) return static_cast<float>(workload.values(index));
    return wide ? wide_value(index, workload.count) : plain_value(index);
  };
  add_array(workload.count, workload.offset, value_at);

  const auto add = [&](Summary& summary, std::size_t index) {
    const float value = value_at(index);
    summary.total.add(value);
    summary.squares += static_cast<double>(value) * value;
  };
  const auto join = [](Summary& summary, const Summary& later) {
    summary.total.add(later.total);
    summary.squares += later.squares;
  };
  const auto whole = summarise<Summary>(workload.count, add, join);
  total_ = whole.total.rounded();
  root_of_squares_ = std::sqrt(whole.squares);
}

void ExactSumInput::show(const float* total, Exhibit& exhibit) const {
  exhibit.input("input", elements(), {count()});
  exhibit.output("total", total, &total_, {}, [&](float got, float) { return judge(got).right; });
}

Verdict ExactSumInput::within(float got, double tolerance) const {
  const bool same = got == total_ || (std::isnan(got) && std::isnan(total_));
  const double error = same ? 0 : std::abs(static_cast<double>(got) - total_);
  const std::string margin = tolerance > 0 ? " within " + to_text(tolerance) : "";
  Verdict verdict{error <= tolerance, to_text(got), to_text(total_) + margin};
  if (std::isnormal(total_)) verdict.relative_error = error / std::abs(total_);
  return verdict;
}

}  // namespace ladder
