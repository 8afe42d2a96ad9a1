// Picks a scan's kernel from its shape and alignment alone. Each way of scanning has `slots`, the
// most that it can need, and `launch`.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <warpladder/detail/calls/ring.cuh>
#include <warpladder/detail/kernels/scan_columns.cuh>
#include <warpladder/detail/kernels/scan_ring.cuh>
#include <warpladder/detail/kernels/scan_rows.cuh>
#include <warpladder/detail/kernels/scan_short.cuh>
#include <warpladder/detail/kernels/scan_table.cuh>
#include <warpladder/detail/kernels/scan_thin.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// Along the rows of one matrix. `kPadded` also takes one with no gaps.
template <RowLayout Layout>
struct AlongRows {
  static constexpr bool kMirrorsRows = Layout == RowLayout::kReversed;

  /// Tiles are smallest where vectors are single elements.
  template <typename Types>
  static constexpr std::size_t slots(Matrices shape) {
    using Shape = RowShape<Types, false>;
    const std::size_t count = shape.rows * shape.columns;
    const std::size_t tiles = divide_up(count, Shape::Tuning::kChainedWarps * Shape::kSpan);
    using State = typename Types::State;
    const std::size_t in_ring =
        suits_ring<Types>(shape) ? divide_up(count, ScanRingShape<Types>::kTile) : 0;
    // A task with two sources has a spare slot for each tile.
    constexpr std::size_t kSpare = Types::kSources - 1;
    return std::max(
        Follower<State, tuning::Ring::kFollowed>::slots_for(in_ring) + kSpare * in_ring,
        Shape::Tuning::kSlotStride * LookBack<State, kWarpSize>::slots_for(tiles) + kSpare * tiles);
  }

  template <typename Job>
  static void launch(const Job& job, cudaStream_t stream) {
    using Types = typename Job::Types;
    using Wide = RowShape<Types, true, kMirrorsRows ? Layout : RowLayout::kDense>;
    constexpr std::ptrdiff_t kLowest = kMirrorsRows ? 1 - std::ptrdiff_t{Wide::kWidth} : 0;
    if (!job.has_gaps() && have_vectors<Wide::kWidth>(job.sources(), kLowest) &&
        is_aligned_for<typename Wide::Stored>(job.output + kLowest)) {
      if constexpr (ScanRingShape<Types>::kSuits && !kMirrorsRows) {
        const std::size_t count = job.shape.rows * job.shape.columns;
        if (suits_ring<Types>(job.shape) &&
            launch_ring(ScanInRing<Job>{job}, count, job.tickets, stream))
          return;
      }
      return launch_tiles<Wide>(job, stream);
    }
    if constexpr (Layout == RowLayout::kPadded) {
      if (job.template has_aligned_rows<Wide>()) {
        return launch_tiles<RowShape<Types, true, Layout>>(job, stream);
      }
    }
    launch_tiles<RowShape<Types, false, Layout>>(job, stream);
  }

 private:
  template <typename Types>
  static constexpr bool suits_ring(Matrices shape) {
    using Shape = ScanRingShape<Types>;
    return Shape::kSuits && shape.columns >= Shape::kLeastRowBytes / Shape::kElementBytes &&
           shape.rows * shape.columns >= Shape::kLeastBytes / Shape::kElementBytes;
  }

  template <typename Shape, typename Job>
  static void launch_tiles(Job job, cudaStream_t stream) {
    constexpr std::size_t kSpan = Shape::kSpan;
    std::size_t tile_size = Shape::Tuning::kChainedWarps * kSpan;

    // Where a tile can hold whole rows and still start on a vector, it does.
    const std::size_t whole_rows = std::lcm(job.shape.columns, std::size_t{Shape::kWidth});
    if (whole_rows <= Shape::Tuning::kMostWarps * kSpan) {
      tile_size = std::max<std::size_t>(1, tile_size / whole_rows) * whole_rows;
      job.tickets = nullptr;
    }
    const auto tiles =
        static_cast<unsigned>(divide_up(job.shape.rows * job.shape.columns, tile_size));
    const auto threads = static_cast<unsigned>(divide_up(tile_size, kSpan)) * kWarpSize;
    scan_row_tiles<Shape><<<tiles, threads, 0, stream>>>(job, static_cast<unsigned>(tile_size));
  }
};

using DenseRows = AlongRows<RowLayout::kDense>;
using PaddedRows = AlongRows<RowLayout::kPadded>;

template <typename Types>
constexpr bool is_thin(std::size_t lines) {
  return lines <= ThinShape<Types>::Tuning::kMostLines;
}

template <typename Types>
constexpr std::size_t thin_slots(Matrices shape, bool tall) {
  const ThinPlan plan = ThinShape<Types>::plan(shape, tall, false);
  return ThinShape<Types>::Chain::slots_for(plan.tiles) * plan.lines;
}

template <bool Tall, typename Job>
void launch_thin(Job job, bool also_across, cudaStream_t stream) {
  using Shape = ThinShape<typename Job::Types>;
  const ThinPlan plan = Shape::plan(job.shape, Tall, also_across);
  if (plan.tiles == 1 || plan.stretch % plan.length == 0) job.tickets = nullptr;
  scan_thin<Tall>
      <<<static_cast<unsigned>(plan.tiles), Shape::Tuning::kThreads, 0, stream>>>(job, plan);
}

constexpr unsigned tiles_in(Matrices shape, TileGrid grid) {
  return static_cast<unsigned>(shape.count * grid.across * grid.down);
}

/// Down the columns of each matrix.
struct DownColumns {
  static constexpr bool kMirrorsRows = false;

  template <typename Types>
  static constexpr std::size_t slots(Matrices shape) {
    using Shape = typename ColumnTiles<Types, false>::Shape;
    if (is_thin<Types>(shape.columns)) return thin_slots<Types>(shape, true);
    return is_short(shape) ? 0 : shape.count * Shape::column_slots(Shape::grid_for(shape));
  }

  template <typename Job>
  static void launch(const Job& job, cudaStream_t stream) {
    if (is_thin<typename Job::Types>(job.shape.columns)) {
      launch_thin<true>(job, /*also_across=*/false, stream);
    } else if (job.template has_aligned_rows<ScanAccess<typename Job::Types, true>>()) {
      launch_broad<true>(job, stream);
    } else {
      launch_broad<false>(job, stream);
    }
  }

 private:
  static constexpr bool is_short(Matrices shape) {
    return tuning::ScanShort::suits(shape.rows, shape.count * shape.columns);
  }

  template <bool Wide, typename Job>
  static void launch_broad(Job job, cudaStream_t stream) {
    using Access = ScanAccess<typename Job::Types, Wide>;
    using Shape = typename ColumnTiles<typename Job::Types, Wide>::Shape;
    if (is_short(job.shape)) {
      const std::size_t vectors = job.shape.columns / Access::kWidth;
      const unsigned threads = clamped(vectors, 1, tuning::ScanShort::kThreads);
      const auto each = static_cast<unsigned>(divide_up(vectors, threads));
      scan_short_columns<Access>
          <<<static_cast<unsigned>(job.shape.count * each), threads, 0, stream>>>(job, each);
      return;
    }
    const TileGrid grid = Shape::grid_for(job.shape);
    if (grid.down == 1) job.tickets = nullptr;
    scan_column_tiles<Shape><<<tiles_in(job.shape, grid), Shape::kThreads, 0, stream>>>(job, grid);
  }
};

/// Both ways, in each matrix.
struct BothWays {
  static constexpr bool kMirrorsRows = false;

  template <typename Types>
  static constexpr std::size_t slots(Matrices shape) {
    using Shape = typename TableTiles<Types, false>::Shape;
    if (is_thin<Types>(shape.columns)) return thin_slots<Types>(shape, true);
    if (is_thin<Types>(shape.rows)) return thin_slots<Types>(shape, false);
    const TileGrid grid = Shape::grid_for(shape);
    return shape.count * (Shape::column_slots(grid) + Shape::row_slots(grid));
  }

  template <typename Job>
  static void launch(const Job& job, cudaStream_t stream) {
    using Types = typename Job::Types;
    if (is_thin<Types>(job.shape.columns)) {
      launch_thin<true>(job, /*also_across=*/true, stream);
    } else if (is_thin<Types>(job.shape.rows)) {
      launch_thin<false>(job, /*also_across=*/true, stream);
    } else if (job.template has_aligned_rows<typename TableTiles<Types, true>::Shape>()) {
      launch_tiles<TableTiles<Types, true>>(job, stream);
    } else {
      launch_tiles<TableTiles<Types, false>>(job, stream);
    }
  }

 private:
  template <typename Tiles, typename Job>
  static void launch_tiles(Job job, cudaStream_t stream) {
    using Shape = typename Tiles::Shape;
    TileGrid grid = Shape::grid_for(job.shape);
    grid.down_first = grid.across / Tiles::Tuning::kDownFirstRatio > grid.down;
    if (grid.across == 1 && grid.down == 1) job.tickets = nullptr;
    scan_table_tiles<Shape, typename Tiles::Local>
        <<<tiles_in(job.shape, grid), Shape::kThreads, 0, stream>>>(job, grid);
  }
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
