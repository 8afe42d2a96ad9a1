// Reduces each column of a batch of matrices. A thread has a vector of neighbouring columns, and
// every so many of their rows.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>
#include <warpladder/axis.hpp>
#include <warpladder/detail/blocks/hand_over.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A block's threads stand `across` side by side, in `down` rows, in each of `matrices` matrices.
/// It takes `strips` blocks to span a matrix, and `parts` of them share each strip's rows.
struct ColumnPlan {
  unsigned across;
  unsigned down;
  unsigned matrices;
  unsigned strips;
  unsigned parts;
};

/// Whether a task adds a column's elements a batch at a time; see reduce_tasks.cuh.
template <typename Task, typename = void>
struct Batching : std::false_type {
  using Tuning = tuning::ReduceColumns<decltype(Task::identity)>;
};
template <typename Task>
struct Batching<Task, std::void_t<typename Task::ColumnTuning>> : std::true_type {
  using Tuning = typename Task::ColumnTuning;
};

template <typename T, typename Task, bool Wide>
struct ColumnShape {
  using Tuning = typename Batching<Task>::Tuning;
  static constexpr unsigned kWidth = Wide ? lesser(kFullWidth<T>, Tuning::kMostWidth) : 1;
  using Loaded = VectorOrElement<T, kWidth, Wide>;
  static constexpr unsigned kLoads = clamped(Tuning::kBytesInFlight / sizeof(Loaded), 1, 16);
};

template <typename Task, typename Values>
__device__ void reduce_each(Task& task, Values& values, const Values& others) {
#pragma unroll
  for (unsigned item = 0; item < sizeof(Values) / sizeof(values[0]); ++item) {
    values[item] = task.reduce(values[item], others[item]);
  }
}

/// Folds the block's rows of threads onto the first. Every thread must call it.
template <unsigned Threads, typename Task, typename Values>
__device__ void fold_rows(Task& task, Values& values, const ColumnPlan& plan, unsigned row) {
  __shared__ SharedArray<Values, Threads, kVectorBytes> upper;
#pragma unroll 1
  for (unsigned rows = plan.down; rows > 1;) {
    const unsigned kept = (rows + 1) / 2;
    if (row >= kept && row < rows) upper[threadIdx.x] = values;
    __syncthreads();
    if (row + kept < rows) reduce_each(task, values, upper[threadIdx.x + kept * plan.across]);
    rows = kept;
  }
}

/// Adds rows `row`, `row + down` and so on, `Shape::kLoads` of them at a time, `jump` rows apart.
template <typename Shape, typename Task, typename T, typename Values>
__device__ void add_rows(Task& task, Values& values, const T* column, const Axis& axis,
                         std::size_t row, unsigned down, unsigned jump) {
  using Loaded = typename Shape::Loaded;
  const std::size_t step = down * axis.inner;
#pragma unroll 1
  for (; row < axis.length; row += jump) {
    const auto rows = static_cast<unsigned>(lesser<std::size_t>(axis.length - row, jump));
    const T* address = column + row * axis.inner;
    const auto loaded = load_rows<Loaded, Shape::kLoads, /*Once=*/true>(
        address, step, [&](unsigned load) { return load * down < rows; });

    if constexpr (Batching<Task>::value) {
      const auto add = [&](unsigned count) {
        values = array_of<Shape::kWidth>([&](unsigned item) {
          return task.template add_batch<Shape::kLoads>(
              values[item], [&](unsigned load) { return loaded[load].widened(item); }, count);
        });
      };
      // With a count that the compiler knows, no element needs a test.
      if (rows > (Shape::kLoads - 1) * down) {
        add(Shape::kLoads);
      } else {
        add((rows + down - 1) / down);
      }
    } else {
      // A batch is added up by itself first, which keeps a long float sum from stalling.
      Values batch = filled<Shape::kWidth>(task.identity);
#pragma unroll
      for (unsigned load = 0; load < Shape::kLoads; ++load) {
        if (load * down >= rows) continue;
        const auto items = loaded[load].unpack();
        const Values entered = array_of<Shape::kWidth>(
            [&](unsigned item) { return task.enter(items[item], row + load * down); });
        if (load == 0) batch = entered;
        if (load > 0) reduce_each(task, batch, entered);
      }
      reduce_each(task, values, batch);
    }
  }
}

template <typename Shape, typename Job>
__global__ void __launch_bounds__(Shape::Tuning::kThreads, Shape::Tuning::kBlocksEach)
    reduce_columns(Job job, ColumnPlan plan) {
  constexpr unsigned kThreads = Shape::Tuning::kThreads;
  using Values = Array<typename Job::Value, Shape::kWidth>;
  const Axis& axis = job.axis;
  auto& task = job.task;

  // Blocks that start together read neighbouring strips of the same rows.
  const unsigned groups = gridDim.x / plan.parts;
  const unsigned group = blockIdx.x % groups;
  const unsigned part = blockIdx.x / groups;
  const unsigned side = threadIdx.x % plan.across;
  const unsigned row = threadIdx.x / plan.across % plan.down;
  const std::size_t matrix =
      std::size_t{group / plan.strips} * plan.matrices + threadIdx.x / plan.across / plan.down;
  const std::size_t column =
      (std::size_t{group % plan.strips} * plan.across + side) * Shape::kWidth;
  const bool inside = matrix < axis.outer && column < axis.inner;

  Values values = filled<Shape::kWidth>(task.identity);
  if (inside) {
    const unsigned tile = plan.down * Shape::kLoads;
    add_rows<Shape>(task, values,
                    task.input.elements() + matrix * axis.length * axis.inner + column, axis,
                    part * tile + row, plan.down, plan.parts * tile);
  }
  fold_rows<kThreads>(task, values, plan, row);

  // Only a block with a single matrix has others to share it with.
  if (plan.parts > 1) {
    Values* partials = reinterpret_cast<Values*>(job.partials) + group * plan.parts * plan.across;
    if (row == 0) partials[part * plan.across + side] = values;
    if (!block_arrives_last(job.arrivals[group], plan.parts)) return;
    values = filled<Shape::kWidth>(task.identity);
#pragma unroll 8
    for (unsigned other = row; other < plan.parts; other += plan.down) {
      reduce_each(task, values, partials[other * plan.across + side]);
    }
    fold_rows<kThreads>(task, values, plan, row);
  }

  if (!inside || row > 0) return;
  auto* results = job.results + matrix * axis.inner + column;
  using Result = std::remove_pointer_t<decltype(results)>;
  using Stored = VectorOrElement<Result, Shape::kWidth, true>;
  const Stored stored = Stored::pack(
      array_of<Shape::kWidth>([&](unsigned item) { return Result(task.leave(values[item])); }));
  if (is_aligned_for<Stored>(results)) {
    stored.store(results);
  } else {
    stored.store_part(results, 0, Shape::kWidth);
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
