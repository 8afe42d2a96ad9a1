// The column scan of matrices that are long both ways. A tile waits in registers as it was loaded,
// since its states may be wider, and is gone through twice: for its totals, and as it is stored.
#pragma once

#include <cuda_runtime.h>

#include <warpladder/detail/kernels/matrix_tile.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Types, bool Wide>
struct ColumnTiles {
  using Tuning = tuning::ScanColumns<typename Types::State>;
  using Access = ScanAccess<Types, Wide>;
  static constexpr unsigned kLaneElements =
      lesser(kFullWidth<typename Types::In>, tuning::Scan<typename Types::State>::kMostWidth);
  static constexpr std::size_t kRegistersPerRow =
      kLaneElements / Access::kWidth * divide_up(sizeof(typename Access::Loaded), 4);
  using Shape =
      TileShape<Types, Access, Tuning::kWarps,
                clamped(Tuning::kRegisters / kRegistersPerRow, 1, Tuning::kMostRowsPerWarp),
                kLaneElements>;
};

template <typename Shape, typename Job>
__global__ void __launch_bounds__(Shape::kThreads, Shape::kBlocksEach)
    scan_column_tiles(Job job, TileGrid grid) {
  using State = typename Job::State;
  constexpr unsigned kWidth = Shape::kWidth;
  __shared__ SharedArray<State, Shape::kWarps * Shape::kColumns, kVectorBytes> totals;
  auto& task = job.task;
  const auto tile = MatrixTile<Shape, Job>::take(job, grid);
  const auto cell = [&](unsigned index, unsigned item) -> State& {
    return totals[warp_number() * Shape::kColumns + Shape::column_of(index) + item];
  };

  // Load every row, and only then total the warp's share of each column.
  auto loaded = tile.load();
  if (gridDim.x <= tuning::ScanColumns<State>::kMostTilesPrepared) tile.prepare_chains(false);
  auto running = filled<Shape::kVectors>(filled<kWidth>(task.identity));
  tile.for_each_input([&](int row, int index, bool inside, const auto* /*address*/) {
    const auto items = loaded[row][index].unpack();
    running[index] = array_of<kWidth>([&](unsigned item) -> State {
      return task.combine(running[index][item], task.enter(items[item], inside));
    });
    if (sizeof(typename Job::In) < 4 * divide_up(sizeof(State), 4))
      loaded[row][index].forget_unpacked();
  });
#pragma unroll
  for (unsigned own = 0; own < Shape::kVectors * kWidth; ++own) {
    cell(own / kWidth, own % kWidth) = running[own / kWidth][own % kWidth];
  }
  __syncthreads();

  // A thread for each column finds what lies above each warp.
  if (threadIdx.x < tile.columns()) {
    const State total = scan_down_warps<Shape>(totals, task.identity, task.combine);
    const State above = task.combine(
        task.start, tile.column_chain().exchange(tile.down, total, task.combine, task.identity));
#pragma unroll
    for (unsigned warp = 0; warp < Shape::kWarps; ++warp) {
      State& before = totals[warp * Shape::kColumns + threadIdx.x];
      before = task.combine(above, before);
    }
  }
  __syncthreads();

  // The warp's own total is kept apart, so that a float is rounded once at full size.
  const auto before = array_of<Shape::kVectors>([&](unsigned index) {
    return array_of<kWidth>([&](unsigned item) -> State { return cell(index, item); });
  });
  running = filled<Shape::kVectors>(filled<kWidth>(task.identity));
  tile.for_each_output([&](int row, int index, bool inside, auto* address) {
    if (!inside) return;
    const auto items = loaded[row][index].unpack();
    Shape::Stored::pack(array_of<kWidth>([&](unsigned item) {
      const State own = task.step(running[index][item], task.enter(items[item]));
      return task.leave(task.combine(before[index][item], own));
    })).store(address);
  });
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
