// The column scan of matrices with a few long rows: a thread walks down one vector of each row.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/kernels/scan_job.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// A matrix has `blocks_each` neighbouring blocks.
template <typename Access, typename Job>
__global__ void __launch_bounds__(tuning::ScanShort::kThreads, tuning::ScanShort::kBlocksEach)
    scan_short_columns(Job job, unsigned blocks_each) {
  using Tuning = tuning::ScanShort;
  using Loaded = typename Access::Loaded;
  const std::size_t column =
      (std::size_t{blockIdx.x % blocks_each} * blockDim.x + threadIdx.x) * Access::kWidth;
  if (column >= job.shape.columns) return;
  const auto rows = static_cast<unsigned>(job.shape.rows);
  const std::size_t first_row = std::size_t{blockIdx.x / blocks_each} * rows;
  const auto* input = job.input_at(first_row, column);
  auto* output = job.output_at(first_row, column);
  auto& task = job.task;

  auto running = filled<Access::kWidth>(task.start);
#pragma unroll 1
  for (unsigned top = 0; top < rows; top += Tuning::kRowsInFlight) {
    const auto loaded = load_rows<Loaded, Tuning::kRowsInFlight>(
        input, job.input_pitch, [&](unsigned row) { return top + row < rows; });
#pragma unroll
    for (unsigned row = 0; row < Tuning::kRowsInFlight; ++row, output += job.output_pitch) {
      if (top + row >= rows) continue;
      const auto items = loaded[row].unpack();
      Access::Stored::pack(array_of<Access::kWidth>([&](unsigned item) {
        return task.leave(task.step(running[item], task.enter(items[item])));
      })).store(output);
    }
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
