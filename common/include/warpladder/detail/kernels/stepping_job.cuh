// A recurrence, or its gradient, over arrays that lie in any way: along any axis, in either
// direction, and broadcast. A line is the steps that follow each other.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/blocks/prefetch.cuh>
#include <warpladder/detail/kernels/recurrence_task.cuh>
#include <warpladder/detail/tile/movers.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

inline constexpr unsigned kLineAxes = 4;

struct Lines {
  std::size_t length;
  std::size_t sizes[kLineAxes];  ///< of the other axes, innermost first; 1 for a spare one

  [[nodiscard]] __host__ __device__ std::size_t count() const {
    std::size_t lines = 1;
    for (const std::size_t size : sizes) lines *= size;
    return lines;
  }

  [[nodiscard]] __device__ Array<std::size_t, kLineAxes> place_of(std::size_t line) const {
    return array_of<kLineAxes>([&](unsigned axis) -> std::size_t {
      if (sizes[axis] == 1) return 0;
      const std::size_t whole = line;
      line /= sizes[axis];
      return whole - line * sizes[axis];
    });
  }
};

/// In elements. Zero repeats an element.
struct LineStrides {
  std::int64_t step;
  std::int64_t across[kLineAxes];
};

/// Where it is null, every element is `number`, and stores go nowhere.
template <typename T>
struct Strided {
  using Element = std::remove_const_t<T>;

  T* first;
  LineStrides strides;
  AccumulatorOf<Element> number = 0;

  void reverse(std::size_t length) {
    if (first != nullptr) first += strides.step * static_cast<std::int64_t>(length - 1);
    strides.step = -strides.step;
  }

  __device__ void move_to(const Array<std::size_t, kLineAxes>& place) {
    if (first == nullptr) return;
#pragma unroll
    for (unsigned axis = 0; axis < kLineAxes; ++axis)
      first += strides.across[axis] * static_cast<std::int64_t>(place[axis]);
  }

  [[nodiscard]] __device__ T* at(std::int64_t step) const { return first + step * strides.step; }
  [[nodiscard]] __device__ auto value_at(std::int64_t step) const {
    return first == nullptr ? number : widen(*at(step));
  }
  __device__ void prefetch_at(std::int64_t step) const {
    if (first != nullptr) prefetch_sector(at(step));
  }

  /// A strip of steps from `step` on. Those before `from`, and from `end` on, are `padding`.
  template <typename Shape, typename Number>
  [[nodiscard]] __device__ __forceinline__ auto load(std::int64_t step, unsigned from, unsigned end,
                                                     Number padding) const {
    constexpr unsigned kStrip = Shape::kStrip;
    const auto inside = [&](unsigned item) { return from <= item && item < end; };
    if (first == nullptr)
      return array_of<kStrip>(
          [&](unsigned item) -> Number { return inside(item) ? number : padding; });
    if (T* const lowest = vector_at<Shape>(step, end - from)) {
      const auto loaded = VectorOrElement<Element, kStrip, true>::load(lowest);
      return array_of<kStrip>([&](unsigned item) -> Number {
        return strides.step > 0 ? loaded.widened(item) : loaded.widened(kStrip - 1 - item);
      });
    }
    const Element* address = at(step);
    const auto loaded = load_rows<Vector<Element, 1>, kStrip>(address, strides.step, inside);
    return array_of<kStrip>(
        [&](unsigned item) -> Number { return inside(item) ? loaded[item].widened(0) : padding; });
  }

  template <typename Shape, typename Numbers>
  __device__ __forceinline__ void store(std::int64_t step, unsigned count,
                                        const Numbers& numbers) const {
    constexpr unsigned kStrip = Shape::kStrip;
    if (first == nullptr) return;
    if (T* const lowest = vector_at<Shape>(step, count)) {
      return VectorOrElement<T, kStrip, true>::pack(array_of<kStrip>([&](unsigned item) {
               const auto ahead = numbers[item];
               const auto behind = numbers[kStrip - 1 - item];
               return convert<T>(strides.step > 0 ? ahead : behind);
             }))
          .store(lowest);
    }
    T* address = at(step);
#pragma unroll
    for (unsigned item = 0; item < kStrip; ++item, address += strides.step) {
      if (item < count) *address = convert<T>(numbers[item]);
    }
  }

 private:
  /// Null, unless the strip is one aligned vector.
  template <typename Shape>
  [[nodiscard]] __device__ T* vector_at(std::int64_t step, unsigned count) const {
    if (!Shape::kInTeams || count != Shape::kStrip || (strides.step != 1 && strides.step != -1))
      return nullptr;
    T* const lowest = at(strides.step > 0 ? step : step + Shape::kStrip - 1);
    return is_aligned_for<VectorOrElement<Element, Shape::kStrip, true>>(lowest) ? lowest : nullptr;
  }
};

template <typename Number, unsigned Size>
struct StepsOf {
  Array<Number, Size> a;
  Array<Number, Size> b;
  Array<Number, Size> before;  ///< for the gradient: the forward pass's value before each step
};

/// Going `Backward`, `b` is the result's gradient, and `h` becomes that of the forward pass's `b`.
/// What reaches a step is its own gradient, and the next step's times that step's factor. So it is
/// the same recurrence in the other direction, with the factors a step late.
template <typename Factor, typename T, typename Start, bool Backward>
struct SteppingJob {
  using Number = AccumulatorOf<T>;
  using Map = LinearMap<Number>;
  static constexpr bool kBackward = Backward;

  Lines lines;
  Strided<const Factor> a;
  Strided<const T> b;
  Strided<const Start> start;
  Strided<T> h;
  // These are only for the gradient.
  Strided<const T> forward = {};
  Strided<Factor> of_a = {};  ///< with a step of zero, it gets the sum of each line
  Strided<Start> of_start = {};

  void reverse() {
    const auto turn = [&](auto&... arrays) { (arrays.reverse(lines.length), ...); };
    turn(a, b, h, forward, of_a);
  }

  __device__ void move_to(std::size_t line) {
    const auto place = lines.place_of(line);
    const auto move = [&](auto&... arrays) { (arrays.move_to(place), ...); };
    move(a, b, start, h);
    if (Backward) move(forward, of_a, of_start);
  }

  [[nodiscard]] __device__ Number first_value() const { return Backward ? 0 : start.value_at(0); }
  [[nodiscard]] __host__ __device__ bool sums_factors() const {
    return Backward && of_a.first != nullptr && of_a.strides.step == 0;
  }

  __device__ void prefetch_at(std::size_t step, bool stores) const {
    if (step >= lines.length) return;
    a.prefetch_at(step);
    b.prefetch_at(step);
    if (Backward && stores && of_a.first != nullptr) forward.prefetch_at(step);
  }

  /// Steps past `count` change nothing.
  template <typename Shape, bool Stores>
  [[nodiscard]] __device__ __forceinline__ auto load(std::int64_t step, unsigned count) const {
    StepsOf<Number, Shape::kStrip> steps;
    const unsigned skipped = Backward && step == 0 && count > 0 ? 1 : 0;
    steps.a = a.template load<Shape>(step - (Backward ? 1 : 0), skipped, count, Number{1});
    steps.b = b.template load<Shape>(step, 0, count, Number{0});
    steps.before = {};
    if (Backward && Stores && of_a.first != nullptr) {
      const bool is_last = count > 0 && static_cast<std::size_t>(step) + count == lines.length;
      steps.before = forward.template load<Shape>(step + 1, 0, count - (is_last ? 1 : 0),
                                                  is_last ? Number(start.value_at(0)) : Number{0});
    }
    return steps;
  }

  /// `steps.b` has become the values. Gives the strip's share of a factor's summed gradient.
  template <typename Shape, typename Steps>
  __device__ __forceinline__ Number store(std::int64_t step, unsigned count, Steps& steps) const {
    h.template store<Shape>(step, count, steps.b);
    Number sum = 0;
    if constexpr (Backward) {
#pragma unroll
      for (unsigned item = 0; item < Shape::kStrip; ++item) {
        steps.before[item] *= steps.b[item];
        if (item < count) sum += steps.before[item];
      }
      if (!sums_factors()) of_a.template store<Shape>(step, count, steps.before);
    }
    return sum;
  }

  __device__ void end_line(Number last) const {
    if (Backward && of_start.first != nullptr)
      *of_start.first = convert<Start>(Number(a.value_at(lines.length - 1) * last));
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
