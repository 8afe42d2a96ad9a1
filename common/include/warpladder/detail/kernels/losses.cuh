// What the cross-entropy does once for each line: its loss, and the weight of its gradient.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <warpladder/block_reduce.cuh>
#include <warpladder/detail/blocks/hand_over.cuh>
#include <warpladder/detail/kernels/exp_sum_task.cuh>
#include <warpladder/detail/kernels/scaled_shares.cuh>
#include <warpladder/loss_options.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Class>
struct Classes {
  static_assert(std::is_integral_v<Class>, "the classes must be integers");

  struct Target {
    std::size_t index;
    bool is_ignored;
  };

  const Class* classes;
  std::int64_t ignore_index;

  /// A negative class gives an index past the end of any line.
  __device__ Target operator[](std::size_t line) const {
    const Class given = classes[line];
    const auto number = static_cast<std::int64_t>(given);
    const bool keeps_its_sign = std::is_signed_v<Class> || number >= 0;
    return {static_cast<std::size_t>(number), number == ignore_index && keeps_its_sign};
  }
};

/// A line of only minus infinity, or with plus infinity or NaN, has no shares.
template <typename Number>
__device__ bool has_shares(ExpSum<Number> line) {
  return line.sum > 0 && line.sum <= kMostFinite<Number>;
}

struct LossTotal {
  double sum;
  std::size_t counted;
};

struct AddLossTotals {
  __device__ LossTotal operator()(LossTotal left, LossTotal right) const {
    return {left.sum + right.sum, left.counted + right.counted};
  }
};

template <typename T, typename Class, typename Loss>
struct Losses {
  using Number = AccumulatorOf<T>;

  const T* scores;
  Axis axis;
  Classes<Class> classes;
  LossState<T> state;
  LossReduction reduction;
  Loss* losses;

  [[nodiscard]] __device__ Number of(std::size_t line, std::size_t target) const {
    if (target >= axis.length) return NAN;
    const auto [matrix, column] = RowAndIndex::of(line, axis.inner);
    const Number score = widen(scores[(matrix * axis.length + target) * axis.inner + column]);
    const ExpSum<Number> all = state.sums[line];
    return has_shares(all) ? (all.max - score) + logarithm(all.sum) : NAN;
  }
};

template <typename Job>
__global__ void __launch_bounds__(tuning::Losses::kThreads)
    find_losses(Job job, HandOver<LossTotal> blocks) {
  constexpr unsigned kThreads = tuning::Losses::kThreads;
  using Loss = std::remove_pointer_t<decltype(job.losses)>;
  const std::size_t lines = job.axis.outer * job.axis.inner;
  const AddLossTotals add;

  LossTotal total{};
  for (std::size_t line = blockIdx.x * kThreads + threadIdx.x; line < lines;
       line += std::size_t{gridDim.x} * kThreads) {
    const auto target = job.classes[line];
    const auto loss = target.is_ignored ? 0 : job.of(line, target.index);
    if (job.reduction == LossReduction::kNone) job.losses[line] = convert<Loss>(loss);
    total = add(total, {loss, target.is_ignored ? 0U : 1U});
  }

  total = block_reduce<kThreads>(total, add);
  if (threadIdx.x >= kWarpSize) return;
  if (gridDim.x > 1) {
    if (!blocks.arrive(blockIdx.x, total)) return;
    total = blocks.combine<tuning::ReduceRows::kPartialsInFlight>({}, add);
  }
  if (threadIdx.x > 0) return;
  *job.state.counted = total.counted;
  if (job.reduction == LossReduction::kMean) total.sum /= static_cast<double>(total.counted);
  if (job.reduction != LossReduction::kNone) *job.losses = convert<Loss>(total.sum);
}

template <typename T, typename Class, typename Loss>
struct CrossEntropyLines {
  using Number = AccumulatorOf<T>;

  const Loss* gradient;
  Classes<Class> classes;
  LossState<T> state;
  LossReduction reduction;
  std::size_t length;

  [[nodiscard]] bool is_complete() const {
    return gradient != nullptr && classes.classes != nullptr && state.sums != nullptr &&
           state.counted != nullptr;
  }

  /// No load here waits for another.
  __device__ LineGradient<Number> operator()(std::size_t line) const {
    const auto target = classes[line];
    const ExpSum<Number> all = state.sums[line];
    const auto counted = static_cast<Number>(*state.counted);
    auto weight = convert<Number>(gradient[reduction == LossReduction::kNone ? line : 0]);
    weight = product(weight, reduction == LossReduction::kMean ? inverse(counted) : 1);
    if (target.index >= length) weight = NAN;
    if (target.is_ignored) weight = 0;
    if (!has_shares(all)) weight = NAN;
    return LineGradient<Number>::of(all, weight, target.index);
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
