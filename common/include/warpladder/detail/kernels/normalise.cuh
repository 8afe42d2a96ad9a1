// Reduces each row, and then changes each of its elements by the result. How a row is shared out
// depends on its length alone, so its bits are the same in any batch.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/block_reduce.cuh>
#include <warpladder/detail/blocks/cluster.cuh>
#include <warpladder/detail/blocks/held_span.cuh>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename SomeTask, typename T>
struct NormaliseJob {
  using Task = SomeTask;
  using Summary = typename Task::Summary;
  using Span = HeldSpan<T, tuning::Normalise::kVectors>;
  static constexpr unsigned kWarpSpan = kWarpSize * tuning::Normalise::kVectors * Span::kWidth;

  Task task;
  const T* input;
  T* output;
  std::size_t rows;
  std::size_t columns;
  std::size_t input_pitch;  ///< in elements, like the next
  std::size_t output_pitch;
  bool whole_input;  ///< every row is a whole number of aligned vectors
  bool whole_output;

  /// As much of the row from `column` on as the lanes hold. Past the matrix, that is nothing.
  [[nodiscard]] __device__ Span load(std::size_t row, std::size_t column, unsigned lanes) const {
    const bool inside = row < rows && column < columns;
    return {input + row * input_pitch + column,
            inside ? clamped(columns - column, 0, kWarpSpan) : 0, lanes, whole_input};
  }

  __device__ void store(Span& span, std::size_t row, std::size_t column, Summary of_row) const {
    const auto change = task.finish(of_row, columns);
    span.store(output + row * output_pitch + column, whole_output,
               [&](auto vector, unsigned offset, unsigned count) {
                 return change(vector, column + offset, count);
               });
  }

  struct Combine {
    __device__ Summary operator()(Summary left, Summary right) const {
      return Task::combine(left, right);
    }
  };

  /// Every lane of the warp gets the result.
  __device__ static Summary combine_all(const Summary* summaries, unsigned count) {
    Summary all = Task::nothing();
#pragma unroll 1
    for (unsigned index = lane_number(); index < count; index += kWarpSize) {
      all = Task::combine(all, summaries[index]);
    }
    return reduce_for_lanes(all, kWarpSize, Combine{});
  }
};

/// Who holds a row: some lanes of a warp, or all the warps of some blocks.
struct RowHolders {
  unsigned lanes;
  unsigned warps;  ///< in each block; 1 if a block has several rows
  unsigned blocks;
};

/// A row stays in registers, so it is read once.
template <typename Job>
__global__ void __launch_bounds__(tuning::Normalise::kMostWarps* kWarpSize,
                                  tuning::Normalise::kBlocksEach)
    normalise_held_rows(const Job job, RowHolders holders) {
  using Tuning = tuning::Normalise;
  __shared__ typename Job::Summary of_warps[Tuning::kMostWarps * Tuning::kMostBlocks];
  join_cluster(holders.blocks);
  const bool shared_out = holders.warps > 1;
  const std::size_t row = shared_out ? blockIdx.x / holders.blocks
                                     : (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) >>
                                           __popc(holders.lanes - 1);
  const unsigned part =
      shared_out ? blockIdx.x % holders.blocks * holders.warps + warp_number() : 0;

  auto span = job.load(row, part * Job::kWarpSpan, holders.lanes);
  auto summary = Job::Task::summarise(span);
  if (shared_out) {
    tell_cluster(holders.blocks, &of_warps[part], summary);
    summary = Job::combine_all(of_warps, holders.blocks * holders.warps);
  }
  job.store(span, row, part * Job::kWarpSpan, summary);
}

/// A longer row is cut into `parts`, one to a block, which reads `slices` of it in turn.
struct RowParts {
  unsigned parts;
  unsigned slices;
};

/// Launched twice: to leave a summary of each part, and then to write.
template <typename Job>
__global__ void __launch_bounds__(tuning::Normalise::kWarps* kWarpSize, 2)
    normalise_long_rows(const Job job, RowParts cut, typename Job::Summary* of_parts, bool writes) {
  constexpr unsigned kWarps = tuning::Normalise::kWarps;
  const unsigned row = blockIdx.x / cut.parts;
  const std::size_t first_slice = std::size_t{blockIdx.x % cut.parts} * cut.slices;
  auto summary =
      writes ? Job::combine_all(of_parts + row * cut.parts, cut.parts) : Job::Task::nothing();
#pragma unroll 1
  for (unsigned slice = 0; slice < cut.slices; ++slice) {
    const std::size_t column = ((first_slice + slice) * kWarps + warp_number()) * Job::kWarpSpan;
    auto span = job.load(row, column, kWarpSize);
    if (writes) {
      job.store(span, row, column, summary);
    } else {
      summary = Job::Task::combine(summary, Job::Task::summarise(span));
    }
  }
  if (writes) return;
  if (lane_number() > 0) summary = Job::Task::nothing();
  summary = block_reduce<kWarps * kWarpSize>(summary, typename Job::Combine{});
  if (threadIdx.x == 0) of_parts[blockIdx.x] = summary;
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
