// Reduces each row, and then changes each of its elements by the result. How a row is shared out
// depends on its length alone, so its bits are the same in any batch.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/block_reduce.cuh>
#include <warpladder/detail/blocks/cluster.cuh>
#include <warpladder/detail/blocks/hand_over.cuh>
#include <warpladder/detail/blocks/held_span.cuh>
#include <warpladder/detail/blocks/prefetch.cuh>
#include <warpladder/detail/kernels/normalise_tasks.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// `Whole`: every row, and the scales, are a whole number of aligned vectors.
template <typename SomeTask, typename T, bool Whole>
struct NormaliseJob {
  using Task = SomeTask;
  using Summary = typename Task::Summary;
  using Number = typename Task::Number;
  template <bool OfWarp>
  using Span = HeldSpan<T, tuning::Normalise::kVectors, Whole, OfWarp>;
  static constexpr bool kWhole = Whole;
  static constexpr unsigned kWidth = kFullWidth<T>;
  static constexpr unsigned kWarpSpan = kWarpSize * tuning::Normalise::kVectors * kWidth;
  static constexpr std::size_t kLeadBytes =
      Whole ? tuning::Normalise::kLeadBytes : tuning::Normalise::kLeadBytesOfShiftedRows;

  struct OfRow {
    Summary summary;
    Rescaling<Number> rescaling = {};
  };

  Task task;
  const T* input;
  T* output;
  std::size_t rows;
  std::size_t columns;
  std::size_t input_pitch;  ///< in elements, like the next
  std::size_t output_pitch;

  /// As much of the row from `column` on as the lanes hold. Past the matrix, that is nothing.
  template <bool OfWarp = true>
  [[nodiscard]] __device__ Span<OfWarp> load(std::size_t row, std::size_t column,
                                             unsigned lanes = kWarpSize) const {
    return {input + row * input_pitch + column, span_size(row, column), lanes};
  }

  [[nodiscard]] __device__ unsigned span_size(std::size_t row, std::size_t column) const {
    return row < rows && column < columns ? clamped(columns - column, 0, kWarpSpan) : 0;
  }

  __device__ void prefetch_span(std::size_t row, std::size_t column) const {
    if (lane_number() == 0) prefetch(input + row * input_pitch + column, span_size(row, column));
  }

  /// The lanes of a short row share out its cache lines.
  __device__ void prefetch_row(std::size_t row, unsigned lanes) const {
    constexpr unsigned kLine = 8 * kWidth;
    if (row >= rows) return;
    for (unsigned at = (threadIdx.x & (lanes - 1)) * kLine; at < columns; at += lanes * kLine) {
      prefetch_sector(input + row * input_pitch + at);
    }
  }

  template <bool OfWarp>
  __device__ void store(Span<OfWarp>& span, std::size_t row, std::size_t column,
                        OfRow of_row) const {
    const auto change = task.finish(of_row.summary, columns, of_row.rescaling);
    span.store(
        output + row * output_pitch + column,
        [&](unsigned offset, unsigned count) {
          return task.scales.template fetch<Whole>(column + offset, count);
        },
        [&](auto vector, const auto& scale) {
          return vector.pack(array_of<kWidth>([&](unsigned item) {
            return convert<T>(scale(change(vector.widened(item)), item));
          }));
        });
  }

  struct Combine {
    __device__ Summary operator()(Summary left, Summary right) const {
      return Task::combine(left, right);
    }
  };

  /// Every lane of the warp gets the result.
  __device__ static Summary combine_all(const Summary* summaries, unsigned count) {
    const unsigned lanes = lesser(1U << (32 - __clz(static_cast<int>(count - 1))), kWarpSize);
    const unsigned first = lane_number() & (lanes - 1);
    Summary all = first < count ? Summary(summaries[first]) : Task::nothing();
#pragma unroll 1
    for (unsigned index = first + lanes; index < count; index += lanes) {
      all = Task::combine(all, summaries[index]);
    }
    return reduce_for_lanes(all, lanes, Combine{});
  }
};

/// Some lanes of a warp hold a row in their registers, so it is read once.
template <typename Job>
__global__ void __launch_bounds__(tuning::Normalise::kWarpsOfShortRows* kWarpSize,
                                  tuning::Normalise::kBlocksOfShortRows)
    normalise_short_rows(const Job job, unsigned lane_bits, [[maybe_unused]] unsigned lead) {
  const std::size_t row = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) >> lane_bits;
  auto span = job.template load<false>(row, 0, 1U << lane_bits);
  // Shifted rows are faster without.
  if constexpr (Job::kWhole) job.prefetch_row(row + lead, 1U << lane_bits);
  const auto summary = Job::Task::summarise(span);
  if constexpr (!Job::Task::kAlwaysAccurate) {
    const bool accurate = job.task.is_accurate(summary, job.columns);
    if (__all_sync(kAllLanes, accurate) == 0) {
      // The warp's other rows keep their bits.
      const auto rescaling = job.task.rescaling_for(summary, job.columns);
      const typename Job::OfRow again{Job::Task::summarise(span, rescaling), rescaling};
      return job.store(span, row, 0, accurate ? typename Job::OfRow{summary} : again);
    }
  }
  job.store(span, row, 0, {summary});
}

/// All the warps of a block hold a row, or those of a cluster of `blocks`. They load nothing while
/// they sum it up, so they ask L2 for the row that is `lead` further on.
template <typename Job>
__global__ void __launch_bounds__(tuning::Normalise::kMostWarps* kWarpSize, 1)
    normalise_held_rows(const Job job, unsigned blocks, unsigned lead) {
  using Tuning = tuning::Normalise;
  __shared__ ClusterValues<typename Job::Summary, Tuning::kMostWarps * Tuning::kMostBlocks> parts;
  const auto [row, rank] = join_cluster(blocks, parts);
  const unsigned warps = blockDim.x / kWarpSize;
  // The shuffle shows nvcc that the lanes agree. They then share registers, and branch together.
  const unsigned part = rank * warps + shuffle_from(warp_number(), 0);
  auto span = job.load(row, part * Job::kWarpSpan);
  job.prefetch_span(std::size_t{row} + lead, part * Job::kWarpSpan);
  tell_cluster(blocks, parts, part, Job::Task::summarise(span));
  const auto summary = Job::combine_all(parts.of_warps, blocks * warps);
  if constexpr (!Job::Task::kAlwaysAccurate) {
    if (!job.task.is_accurate(summary, job.columns)) {
      const auto rescaling = job.task.rescaling_for(summary, job.columns);
      wait_for_cluster(blocks);
      tell_by_barrier(blocks, &parts.of_warps[part], Job::Task::summarise(span, rescaling));
      return job.store(span, row, part * Job::kWarpSpan,
                       {Job::combine_all(parts.of_warps, blocks * warps), rescaling});
    }
  }
  job.store(span, row, part * Job::kWarpSpan, {summary});
}

/// A longer row is cut into `parts`, one to a block, which reads `slices` of it in turn.
struct RowParts {
  unsigned parts;
  unsigned slices;
};

template <typename Job>
__device__ std::size_t column_in_slice(std::size_t slice) {
  return (slice * tuning::Normalise::kWarps + warp_number()) * Job::kWarpSpan;
}

/// Gives the block's first thread the result.
template <typename Job>
__device__ auto summarise_slices(const Job& job, unsigned row, unsigned first, unsigned count,
                                 Rescaling<typename Job::Number> rescaling = {}) {
  auto summary = Job::Task::nothing();
#pragma unroll 1
  for (unsigned slice = first; slice < first + count; ++slice) {
    auto span = job.load(row, column_in_slice<Job>(slice));
    summary = Job::Task::combine(summary, Job::Task::summarise(span, rescaling));
  }
  if (lane_number() > 0) summary = Job::Task::nothing();
  return block_reduce<tuning::Normalise::kWarps * kWarpSize>(summary, typename Job::Combine{});
}

/// The block that ends last of a row's combines their summaries.
template <typename Job>
__global__ void __launch_bounds__(tuning::Normalise::kWarps* kWarpSize,
                                  tuning::Normalise::kBlocksOfLongRows)
    summarise_long_rows(const Job job, RowParts cut, typename Job::Summary* of_parts,
                        typename Job::OfRow* of_rows, unsigned* arrivals) {
  const unsigned row = blockIdx.x / cut.parts;
  auto summary = summarise_slices(job, row, blockIdx.x % cut.parts * cut.slices, cut.slices);
  if (threadIdx.x == 0) of_parts[blockIdx.x] = summary;
  if (!block_arrives_last(arrivals[row], cut.parts)) return;
  typename Job::OfRow of_row{Job::combine_all(of_parts + row * cut.parts, cut.parts)};
  if constexpr (!Job::Task::kAlwaysAccurate) {
    if (!job.task.is_accurate(of_row.summary, job.columns)) {
      of_row.rescaling = job.task.rescaling_for(of_row.summary, job.columns);
      of_row.summary = summarise_slices(job, row, 0, cut.parts * cut.slices, of_row.rescaling);
    }
  }
  if (threadIdx.x == 0) of_rows[row] = of_row;
}

template <typename Job>
__global__ void __launch_bounds__(tuning::Normalise::kWarps* kWarpSize,
                                  tuning::Normalise::kBlocksOfLongRows)
    normalise_long_rows(const Job job, RowParts cut, const typename Job::OfRow* of_rows) {
  const unsigned row = blockIdx.x / cut.parts;
#pragma unroll 1
  for (unsigned slice = 0; slice < cut.slices; ++slice) {
    const std::size_t column = column_in_slice<Job>(blockIdx.x % cut.parts * cut.slices + slice);
    auto span = job.load(row, column);
    job.store(span, row, column, of_rows[row]);
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
