// What a backward pass along rows reads and writes, and how a team of threads gets at its rows.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/blocks/held_span.cuh>
#include <warpladder/detail/blocks/prefetch.cuh>
#include <warpladder/detail/kernels/backward_tasks.cuh>
#include <warpladder/detail/tile/movers.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

struct BackwardPlan {
  unsigned lanes;   ///< of a team: a power of two up to a warp, or whole warps
  unsigned teams;   ///< of a block
  unsigned slices;  ///< of a row
  unsigned parts;   ///< blocks for each slice, which take turns with the rows
  unsigned lead;    ///< a team fetches the row that is so much further on
  bool staged;      ///< if a GPU has no room for that, a norm reads its row again, from the cache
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
  using Element = T;
  using Number = typename Task::Number;
  using Sums = typename Task::Sums;
  using Tuning = tuning::Backward<Task::kIsNorm>;
  static constexpr unsigned kWidth = Wide ? kFullWidth<T> : 1;
  static constexpr unsigned kVectors =
      Wide ? Tuning::kVectors : Tuning::kSingleBytes / sizeof(Number);
  using Loaded = VectorOrElement<T, kWidth, Wide>;
  static constexpr bool kInRegisters = !Task::kIsNorm || !Wide;
  using Scale = typename Task::Scale;
  using Weights = VectorOrElement<Scale, kWidth, Wide>;
  /// As many as have room for their weights in shared memory.
  static constexpr unsigned kMostLanes =
      Task::kIsNorm
          ? clamped(Tuning::kMostWeightBytes / (kVectors * sizeof(Weights)) / kWarpSize * kWarpSize,
                    1, Tuning::kMostThreads)
          : Tuning::kMostThreads;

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

  [[nodiscard]] __device__ auto samples_of(std::size_t row) const {
    return Task::samples_of(values + lesser(row, rows - 1) * input_pitch, columns);
  }

  [[nodiscard]] __device__ Weights weights_at(std::size_t column) const {
    if constexpr (Task::kIsNorm) {
      if (task.weight != nullptr) return Weights::load(task.weight + column);
    }
    return Weights::pack(filled<kWidth>(convert<Scale>(1.0F)));
  }

  /// Calls visit(item, gradient, the same times its weight, value) for a vector's elements.
  template <typename Visit>
  __device__ static void for_each(Weights weights, const Loaded& gradients, const Loaded& items,
                                  Visit visit) {
#pragma unroll
    for (unsigned item = 0; item < kWidth; ++item) {
      const Number own = gradients.widened(item);
      visit(item, own, Task::kIsNorm ? product(own, weights.widened(item)) : own,
            items.widened(item));
    }
  }

  __device__ static void add(Sums& sums, typename Task::Frame frame, Weights weights,
                             const Loaded& gradients, const Loaded& items) {
    for_each(weights, gradients, items, [&](unsigned, Number, Number weighted, Number value) {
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
          add(fresh, frame, weights_at(at), Loaded::load(gradient + row * input_pitch + at),
              Loaded::load(values + row * input_pitch + at));
        }
        fresh = reduce_for_lanes(fresh, lanes, AddEach{});
        if (improved) sums = fresh;
      }
    }
    return task.row_of(sums, frame, columns);
  }
};

/// A team's part of its rows. A norm has shared memory for its weights, and then for two rows of
/// each array to each team. A thread copies only what it reads itself, and so needs no barrier.
template <typename Job>
struct TeamRows {
  using T = typename Job::Element;
  using Loaded = typename Job::Loaded;
  static constexpr unsigned kWidth = Job::kWidth;

  const Job& job;
  const BackwardPlan& plan;
  std::size_t left;  ///< the slice's first column
  typename Job::Weights* weights;
  unsigned team = threadIdx.x / plan.lanes;
  unsigned own = threadIdx.x % plan.lanes * kWidth;
  unsigned step = plan.lanes * kWidth;
  unsigned size = clamped(job.columns - left, 0, Job::kVectors* step);

  /// Calls visit(index, place in the slice) for each of this thread's vectors.
  template <typename Visit>
  __device__ __forceinline__ void for_each_vector(std::size_t row, Visit visit) const {
    const unsigned end = row < job.rows ? size : 0;
#pragma unroll
    for (unsigned index = 0; index < Job::kVectors; ++index) {
      if (own + index * step < end) visit(index, own + index * step);
    }
  }

  __device__ void load_weights() const {
#pragma unroll 1
    for (unsigned at = threadIdx.x * kWidth; at < size; at += blockDim.x * kWidth)
      weights[at / kWidth] = job.weights_at(left + at);
    __syncthreads();
  }
  [[nodiscard]] __device__ typename Job::Weights weights_at(unsigned at) const {
    if constexpr (Job::Task::kIsNorm) return weights[at / kWidth];
    return {};
  }

  /// Sets a later row on its way.
  __device__ void fetch(std::size_t row, unsigned turn) const {
    const auto from = in_memory(row);
    if (is_staged()) {
      for_each_vector(row, [&](unsigned /*index*/, unsigned at) {
        __pipeline_memcpy_async(stage(turn, 0) + at, from[0] + at, kVectorBytes);
        __pipeline_memcpy_async(stage(turn, 1) + at, from[1] + at, kVectorBytes);
      });
      __pipeline_commit();
    } else if (own == 0 && row < job.rows && plan.slices == 1) {
      prefetch(from[0], size);
      prefetch(from[1], size);
    }
  }

  /// The gradient and the values of the row before the one that was fetched last.
  [[nodiscard]] __device__ Array<const T*, 2> await(std::size_t row, unsigned turn) const {
    if (!is_staged()) return in_memory(row);
    __pipeline_wait_prior(1);
    return {stage(turn, 0), stage(turn, 1)};
  }

 private:
  [[nodiscard]] __device__ bool is_staged() const { return !Job::kInRegisters && plan.staged; }
  [[nodiscard]] __device__ Array<const T*, 2> in_memory(std::size_t row) const {
    return {job.gradient + row * job.input_pitch + left, job.values + row * job.input_pitch + left};
  }
  [[nodiscard]] __device__ T* stage(unsigned turn, unsigned array) const {
    return reinterpret_cast<T*>(weights + plan.lanes * Job::kVectors) +
           (4 * team + 2 * turn + array) * Job::kVectors * step;
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
