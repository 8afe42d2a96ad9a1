#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <warpladder/recurrence_along.cuh>

#include "axis_support.hpp"
#include "inputs/seeded.hpp"

namespace ladder::test {
namespace {

using warpladder::Axis;
using warpladder::detail::convert;

/// Short and long lines, few and many, alone and side by side.
constexpr AxisCase kCases[] = {{{40, 1, 1}},     {{9, 21, 1}},   {{3, 512, 1}},
                               {{2, 520, 1}, 1}, {{1, 3400, 1}}, {{2, 70, 3}},
                               {{2, 1, 9}},      {{2, 100, 33}}, {{1, 420, 8}}};

std::size_t place_in(Axis factors, const AxisCase& one, std::size_t line, std::size_t index) {
  const std::size_t outer = line / one.axis.inner % factors.outer;
  return (outer * factors.length + index % factors.length) * factors.inner + line % factors.inner;
}

/// With factors of 1, -1 and 0 and small whole terms, every order gives exactly the loop's result.
template <typename T>
void expect_as_the_loop(const AxisCase& one, Axis factors, bool reverse) {
  SCOPED_TRACE(testing::Message() << one << ", factors " << AxisCase{factors} << ", " << reverse);
  const auto small = [](std::size_t count, unsigned seed) {
    return made(count,
                [=](std::size_t at) { return convert<T>(std::floor(uniform(at, -1, 2, seed))); });
  };
  const auto a = made(AxisCase{factors}.count(), [](std::size_t at) {
    return random_bits(at) % 901 == 0 ? 0.0F : random_bits(at) % 3 == 0 ? -1.0F : 1.0F;
  });
  const std::vector<T> b = small(one.count(), 1);
  const std::vector<T> gradient = small(one.count(), 2);
  const std::vector<T> starts = small(one.lines(), 3);
  const AxisCase summed{{one.axis.outer, factors.length, one.axis.inner}};
  std::vector<T> h = b;
  std::vector<T> of_b = b;
  std::vector<T> of_starts = starts;
  std::vector<float> of_a(summed.count());
  const std::size_t length = one.axis.length;
  for (std::size_t line = 0; line < one.lines(); ++line) {
    const auto index_of = [&](std::size_t step) { return reverse ? length - 1 - step : step; };
    const auto factor = [&](std::size_t step) {
      return a[place_in(factors, one, line, index_of(step))];
    };
    std::vector<float> values{convert<float>(starts[line])};
    for (std::size_t step = 0; step < length; ++step) {
      const std::size_t at = one.place(line, index_of(step));
      values.push_back(factor(step) * values.back() + convert<float>(b[at]));
      h[at] = convert<T>(values.back());
    }
    float reached = 0;
    for (std::size_t step = length; step-- > 0;) {
      const std::size_t at = one.place(line, index_of(step));
      of_b[at] = convert<T>(reached += convert<float>(gradient[at]));
      of_a[summed.place(line, index_of(step) % factors.length)] += reached * values[step];
      reached *= factor(step);
    }
    of_starts[line] = convert<T>(reached);
  }

  const auto expect_equal = [](const auto& array, const auto& expected) {
    const auto got = array.values();
    for (std::size_t at = 0; at < got.size(); ++at)
      ASSERT_EQ(convert<float>(got[at]), convert<float>(expected[at])) << at;
  };
  const OffsetArray on_a(a, 0);
  const OffsetArray on_h(b, one.offset);
  const OffsetArray on_starts(starts, 0);
  const warpladder::AxisRecurrenceOptions<T> options{on_starts.data(), reverse, factors};
  check(warpladder::recurrence_along(on_a.data(), on_h.data(), one.axis, on_h.data(), options));
  expect_equal(on_h, h);

  const OffsetArray on_gradient(gradient, 0);
  const OffsetArray<float> for_a(of_a.size(), 0);
  const OffsetArray<T> for_b(of_b.size(), 0);
  const OffsetArray<T> for_starts(of_starts.size(), 0);
  check(warpladder::recurrence_backward(on_gradient.data(), on_a.data(), on_h.data(), one.axis,
                                        {for_a.data(), for_b.data(), for_starts.data()}, options));
  expect_equal(for_a, of_a);
  expect_equal(for_b, of_b);
  expect_equal(for_starts, of_starts);
}

TEST(RecurrenceAlong, GivesTheLoopsValuesAndGradients) {
  for (const AxisCase& one : kCases) {
    expect_as_the_loop<float>(one, one.axis, false);
    expect_as_the_loop<__half>(one, one.axis, true);
  }
}

TEST(RecurrenceAlong, TakesFactorsThatAreBroadcast) {
  for (const AxisCase& one : kCases) {
    expect_as_the_loop<float>(one, {1, 1, one.axis.inner}, true);
    expect_as_the_loop<float>(one, {one.axis.outer, one.axis.length, 1}, false);
  }
}

/// Every line has the same steps.
void expect_as_a_loop_in_float(float start, const std::function<float(std::size_t)>& factor,
                               const std::function<float(std::size_t)>& term) {
  for (const Axis axis : {Axis{1, 3400, 1}, Axis{2, 100, 1}, Axis{1, 500, 8}}) {
    const AxisCase one{axis};
    const auto step_of = [&](std::size_t at) { return at / axis.inner % axis.length; };
    const DeviceArray<float> a(
        made(one.count(), [&](std::size_t at) { return factor(step_of(at)); }));
    const DeviceArray<float> h(
        made(one.count(), [&](std::size_t at) { return term(step_of(at)); }));
    const DeviceArray<float> starts(std::vector<float>(one.lines(), start));
    check(warpladder::recurrence_along(a.data(), h.data(), axis, h.data(), {starts.data()}));
    const std::vector<float> got = h.values();
    float expected = start;
    for (std::size_t step = 0; step < axis.length; ++step) {
      expected = std::fma(factor(step), expected, term(step));
      ASSERT_NEAR(got[one.place(one.lines() - 1, step)], expected,
                  1e-4 * std::abs(expected) + 1e-35)
          << one << " at " << step;
    }
  }
}

TEST(RecurrenceAlong, IsRightWhereComposingItsStepsWouldNotBe) {
  const auto none = [](std::size_t) { return 0.0F; };
  expect_as_a_loop_in_float(1, [](std::size_t) { return 2.0F; }, [](std::size_t) { return -1.0F; });
  expect_as_a_loop_in_float(
      1e30F, [](std::size_t step) { return step % 28 < 14 ? 1e-4F : 1e4F; }, none);
  expect_as_a_loop_in_float(
      1, [](std::size_t step) { return step % 48 < 24 ? 1.5F : 1 / 1.5F; }, none);
  expect_as_a_loop_in_float(0, [](std::size_t) { return 1e20F; }, none);
}

TEST(RecurrenceAlong, RefusesWhatItCannotUse) {
  const DeviceArray<float> array(std::vector<float>(6, 1));
  float* const at = array.data();
  const float* const none = nullptr;
  EXPECT_EQ(warpladder::recurrence_along(none, at, {1, 3, 2}, at), cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::recurrence_along(at, at, {1, 3, 2}, at, {nullptr, false, Axis{1, 2, 2}}),
            cudaErrorInvalidValue);
  EXPECT_EQ(warpladder::recurrence_along(none, at, {1, 0, 2}, at), cudaSuccess);
}

}  // namespace
}  // namespace ladder::test
