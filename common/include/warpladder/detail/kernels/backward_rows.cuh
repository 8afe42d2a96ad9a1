// Takes a gradient back through a function of each row. Some neighbouring threads, a team, hold a
// row of the gradient and of the values, so both are read once. For a norm the team then takes
// another row, and each thread keeps the sums of its own columns in registers.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/blocks/held_span.cuh>
#include <warpladder/detail/blocks/prefetch.cuh>
#include <warpladder/detail/kernels/backward_tasks.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A row that is too long to hold is cut into slices, which are read twice.
enum class BackwardPass { kWholeRows, kSumSlices, kFinishSlices };

struct BackwardPlan {
  unsigned lanes;   ///< of a team: a power of two up to a warp, or whole warps
  unsigned teams;   ///< of a block
  unsigned slices;  ///< of a row
  unsigned parts;   ///< blocks for each slice, which take turns with the rows
  unsigned lead;    ///< a team asks L2 for the row that is so much further on
};

struct AddEach {
  template <typename Number, unsigned Size>
  __device__ auto operator()(Array<Number, Size> left, Array<Number, Size> right) const {
    return array_of<Size>([&](unsigned index) { return left[index] + right[index]; });
  }
};

/// `Wide`: every row, and the weights, are a whole number of aligned vectors.
template <typename SomeTask, typename T, bool Wide>
struct BackwardJob {
  using Task = SomeTask;
  using Number = typename Task::Number;
  using Sums = typename Task::Sums;
  using Tuning = tuning::Backward<Task::kIsNorm>;
  static constexpr unsigned kWidth = Wide ? kFullWidth<T> : 1;
  static constexpr unsigned kVectors =
      Wide ? Tuning::kVectors : Tuning::kSingleBytes / sizeof(Number);
  using Loaded = VectorOrElement<T, kWidth, Wide>;
  using Weights = VectorOrElement<typename Task::Scale, kWidth, Wide>;

  Task task;
  const T* gradient;
  const T* values;
  T* output;
  std::size_t rows;
  std::size_t columns;
  std::size_t input_pitch;  ///< in elements, like the next
  std::size_t output_pitch;
  /// For each part, a row of sums for the weight's gradient, and one for the bias's. May be null.
  Number* column_sums = nullptr;
  Sums* of_slices = nullptr;
  typename Task::Row* of_rows = nullptr;

  [[nodiscard]] __device__ auto frame_of(std::size_t row) const {
    return Task::frame_of(values + lesser(row, rows - 1) * input_pitch, columns);
  }

  /// Calls visit(item, gradient, the same times its weight, value) for a vector's elements.
  template <typename Visit>
  __device__ void for_each(std::size_t column, const Loaded& gradients, const Loaded& items,
                           Visit visit) const {
    auto weights = Weights::pack(filled<kWidth>(convert<typename Task::Scale>(1.0F)));
    if constexpr (Task::kIsNorm) {
      if (task.weight != nullptr) weights = Weights::load(task.weight + column);
    }
#pragma unroll
    for (unsigned item = 0; item < kWidth; ++item) {
      const Number own = gradients.widened(item);
      visit(item, own, Task::kIsNorm ? product(own, weights.widened(item)) : own,
            items.widened(item));
    }
  }

  __device__ void add(Sums& sums, typename Task::Frame frame, std::size_t column,
                      const Loaded& gradients, const Loaded& items) const {
    for_each(column, gradients, items, [&](unsigned, Number, Number weighted, Number value) {
      Task::add(sums, frame, weighted, value);
    });
  }

  /// By whole warps, in which `lanes` have the same sums. If those are not accurate, they read the
  /// row again by themselves. That is slow, but rare, and waits for no other warp.
  [[nodiscard]] __device__ auto settle(std::size_t row, Sums sums, typename Task::Frame frame,
                                       unsigned lanes) const {
    if constexpr (Task::kIsNorm) {
#pragma unroll 1
      for (unsigned again = 0; again < 2; ++again) {
        const bool improved = row < rows && task.improve(frame, sums, columns);
        if (__any_sync(kAllLanes, improved) == 0) break;
        Sums fresh = {};
#pragma unroll 1
        for (std::size_t at = threadIdx.x % lanes * kWidth; improved && at < columns;
             at += lanes * kWidth) {
          add(fresh, frame, at, Loaded::load(gradient + row * input_pitch + at),
              Loaded::load(values + row * input_pitch + at));
        }
        fresh = reduce_for_lanes(fresh, lanes, AddEach{});
        if (improved) sums = fresh;
      }
    }
    return task.row_of(sums, frame, columns);
  }
};

/// Every thread gets its team's total. Calls that follow each other take `turn`s.
template <typename Sums>
__device__ Sums add_over_team(Sums sums, unsigned lanes, unsigned team, unsigned turn) {
  __shared__ SharedArray<Sums, 2 * kWarpSize, kVectorBytes> of_warps;
  sums = reduce_for_lanes(sums, lesser(lanes, kWarpSize), AddEach{});
  if (lanes <= kWarpSize) return sums;
  if (lane_number() == 0) of_warps[turn * kWarpSize + warp_number()] = sums;
  __syncthreads();
  const unsigned warps = lanes / kWarpSize;
  const unsigned readers = 1U << (32 - __clz(static_cast<int>(warps - 1)));
  const unsigned own = lane_number() & (readers - 1);
  sums = {};
  if (own < warps) sums = of_warps[turn * kWarpSize + team * warps + own];
  return reduce_for_lanes(sums, readers, AddEach{});
}

/// Adds up one vector of column sums over the block's teams, and stores up to `count` of them.
template <unsigned MostThreads, typename Number, unsigned Width>
__device__ void store_over_teams(const Array<Number, Width>& own, BackwardPlan plan, Number* to,
                                 unsigned count) {
  __shared__ SharedArray<Number, MostThreads * Width, kVectorBytes> cells;
#pragma unroll
  for (unsigned item = 0; item < Width; ++item) cells[threadIdx.x * Width + item] = own[item];
  __syncthreads();
#pragma unroll 1
  for (unsigned at = threadIdx.x; at < lesser(count, plan.lanes * Width); at += blockDim.x) {
    Number total = 0;
#pragma unroll 4
    for (unsigned team = 0; team < plan.teams; ++team)
      total += cells[team * plan.lanes * Width + at];
    to[at] = total;
  }
  __syncthreads();
}

template <BackwardPass Pass, typename Job>
__global__ void __launch_bounds__(Job::Tuning::kMostThreads, 1)
    backward_rows(const Job job, const BackwardPlan plan) {
  using Task = typename Job::Task;
  using Number = typename Job::Number;
  using Loaded = typename Job::Loaded;
  constexpr unsigned kWidth = Job::kWidth;
  constexpr unsigned kVectors = Job::kVectors;
  constexpr bool kAddsColumns = Task::kIsNorm && Pass != BackwardPass::kSumSlices;
  const unsigned slice = Pass == BackwardPass::kWholeRows ? 0 : blockIdx.x % plan.slices;
  const unsigned part = Pass == BackwardPass::kWholeRows ? blockIdx.x : blockIdx.x / plan.slices;
  const unsigned team = threadIdx.x / plan.lanes;
  const unsigned own = threadIdx.x % plan.lanes * kWidth;
  const unsigned step = plan.lanes * kWidth;
  const std::size_t left = std::size_t{slice} * kVectors * step;
  const unsigned size = clamped(job.columns - left, 0, kVectors * step);

  Array<Array<Array<Number, kWidth>, kVectors>, 2> columns = {};
  unsigned turn = 0;
#pragma unroll 1
  for (std::size_t top = std::size_t{part} * plan.teams; top < job.rows;
       top += std::size_t{plan.parts} * plan.teams, turn ^= 1) {
    const std::size_t row = top + team;
    const unsigned end = row < job.rows ? size : 0;
    const auto load = [&](const auto* matrix) {
      const auto* first = matrix + row * job.input_pitch + left;
      if (own == 0 && row + plan.lead < job.rows && Pass == BackwardPass::kWholeRows)
        prefetch(first + plan.lead * job.input_pitch, size);
      return load_striped<kVectors>(own, step, end,
                                    [&](unsigned at) { return Loaded::stream(first + at); });
    };
    auto gradients = load(job.gradient);
    auto values = load(job.values);

    typename Task::Row of_row;
    if constexpr (Pass == BackwardPass::kFinishSlices) {
      of_row = job.of_rows[row];
    } else {
      const auto frame = job.frame_of(row);
      typename Job::Sums sums = {};
#pragma unroll
      for (unsigned index = 0; index < kVectors; ++index) {
        const unsigned at = own + index * step;
        if (at < end) job.add(sums, frame, left + at, gradients[index], values[index]);
        gradients[index].forget_unpacked();
        values[index].forget_unpacked();
      }
      sums = add_over_team(sums, plan.lanes, team, turn);
      if constexpr (Pass == BackwardPass::kSumSlices) {
        if (threadIdx.x == 0) job.of_slices[row * plan.slices + slice] = sums;
        continue;
      }
      of_row = job.settle(row, sums, frame, lesser(plan.lanes, kWarpSize));
    }

#pragma unroll
    for (unsigned index = 0; index < kVectors; ++index) {
      const unsigned at = own + index * step;
      if (at >= end) break;
      typename Loaded::Items results;
      job.for_each(left + at, gradients[index], values[index],
                   [&](unsigned item, Number gradient, Number weighted, Number value) {
                     results[item] = convert<ElementAt<decltype(job.output)>>(
                         Task::gradient_of(of_row, weighted, value));
                     if constexpr (kAddsColumns) {
                       Number& sum = columns[0][index][item];
                       sum = multiply_add(gradient, Task::normalised(of_row, value), sum);
                       columns[1][index][item] += gradient;
                     }
                   });
      Loaded::pack(results).stream_to(job.output + row * job.output_pitch + left + at);
    }
    if (!Task::kIsNorm) break;  // it has a team for every row
  }

  if constexpr (kAddsColumns) {
    if (job.column_sums == nullptr) return;
#pragma unroll
    for (unsigned each = 0; each < 2 * kVectors; ++each) {
      const unsigned first = each / 2 * step;
      if (first >= size) break;
      store_over_teams<Job::Tuning::kMostThreads>(
          columns[each % 2][each / 2], plan,
          job.column_sums + (2 * part + each % 2) * job.columns + left + first, size - first);
    }
  }
}

/// Between the two passes over the slices. A warp takes a row.
template <typename Job>
__global__ void __launch_bounds__(tuning::BackwardSums::kThreads)
    settle_sliced_rows(const Job job, unsigned slices) {
  const std::size_t row = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarpSize;
  if (row >= job.rows) return;
  typename Job::Sums sums = {};
  for (unsigned slice = lane_number(); slice < slices; slice += kWarpSize) {
    sums = AddEach{}(sums, job.of_slices[row * slices + slice]);
  }
  sums = reduce_for_lanes(sums, kWarpSize, AddEach{});
  const auto of_row = job.settle(row, sums, job.frame_of(row), kWarpSize);
  if (lane_number() == 0) job.of_rows[row] = of_row;
}

/// Adds the parts' column sums in a fixed order, and leaves zeros in their place, as a workspace
/// demands. A block takes a warp's width of columns, and its warps share the parts.
template <typename Number, typename Scale>
__global__ void __launch_bounds__(tuning::BackwardSums::kThreads)
    add_column_sums(Number* sums, unsigned parts, std::size_t columns, Scale* weight, Scale* bias) {
  using Tuning = tuning::BackwardSums;
  constexpr unsigned kWarps = Tuning::kThreads / kWarpSize;
  __shared__ Number of_warps[kWarps][kWarpSize];
  const std::size_t column = std::size_t{blockIdx.x} * kWarpSize + lane_number();
  const unsigned end = column < 2 * columns ? parts : 0;
  const auto cell = [&](unsigned part) -> Number& { return sums[2 * columns * part + column]; };
  Number total = 0;
  for (unsigned first = warp_number(); first < end; first += Tuning::kLoads * kWarps) {
    const auto loaded =
        load_striped<Tuning::kLoads>(first, kWarps, end, [&](unsigned part) { return cell(part); });
#pragma unroll
    for (unsigned index = 0; index < Tuning::kLoads; ++index) {
      total += loaded[index];
      if (first + index * kWarps < end) cell(first + index * kWarps) = 0;
    }
  }
  of_warps[warp_number()][lane_number()] = total;
  __syncthreads();
  if (warp_number() > 0 || column >= 2 * columns) return;
  for (unsigned warp = 1; warp < kWarps; ++warp) total += of_warps[warp][lane_number()];
  if (column < columns && weight != nullptr) weight[column] = convert<Scale>(total);
  if (column >= columns && bias != nullptr) bias[column - columns] = convert<Scale>(total);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
