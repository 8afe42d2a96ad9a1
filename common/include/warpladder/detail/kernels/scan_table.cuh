// The table of matrices that are long both ways: a scan along the rows and one down the columns, in
// one pass. It is inclusive, and the operator must commute.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>
#include <warpladder/block_scan.cuh>
#include <warpladder/detail/kernels/matrix_tile.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Types, bool Wide>
struct TableTiles {
  using In = typename Types::In;
  using Tuning = tuning::ScanTable<typename Types::State>;
  /// What a tile is scanned in. Its sums of narrow integers fit 32 bits, so it can be twice as big.
  using Local = std::conditional_t<std::is_integral_v<In> && sizeof(In) <= 2, std::int32_t,
                                   typename Types::State>;
  using Shape = TileShape<Types, ScanAccess<Types, Wide, kFullWidth<Local>>, Tuning::kWarps,
                          Tuning::kRowsPerWarp, kFullWidth<Local>>;
  static_assert(Shape::kRows * Shape::kColumns <= 1 << 15);
};

/// Scans one row, of which each lane has one vector. The last lane gets its total.
template <typename Local, unsigned Width, typename Combine>
__device__ Local scan_in_lanes(Array<Local, Width>& items, Local identity, Combine combine) {
#pragma unroll
  for (unsigned item = 1; item < Width; ++item) items[item] = combine(items[item - 1], items[item]);
  const Local total = scan_lanes(items[Width - 1], lane_number(), combine);
  const Local before = from_lane_below(total, identity);
#pragma unroll
  for (unsigned item = 0; item + 1 < Width; ++item) items[item] = combine(before, items[item]);
  return items[Width - 1] = total;
}

inline constexpr unsigned kRegroupedRows = tuning::ScanTiles::kRegroupedRows;

/// Scans `kRegroupedRows` rows, of which each lane has several narrow vectors. Scanning those where
/// they are would take five shuffles each, so they go through shared memory, where each lane takes
/// an eighth of one row. The last of those lanes gets that row's total.
template <typename Shape, typename Row, typename Local, typename Combine>
__device__ Local scan_regrouped(Row* rows, Local identity, Combine combine) {
  constexpr unsigned kLanes = kWarpSize / kRegroupedRows;
  constexpr unsigned kShare = Shape::kColumns / kLanes;
  // A spare vector after every two shares keeps the lanes in different banks.
  constexpr auto place_of = [](unsigned element) {
    return element + element / (2 * kShare) * kFullWidth<Local>;
  };
  constexpr unsigned kCells = place_of(kRegroupedRows * Shape::kColumns);
  __shared__ SharedArray<Local, Shape::kWarps * kCells, kVectorBytes> cells;
  Local* own = &cells[warp_number() * kCells];
  using Narrow = Vector<Local, Shape::kWidth>;
  using Share = Vector<Local, kShare>;
  const auto for_each_vector = [&](auto visit) {
#pragma unroll
    for (unsigned row = 0; row < kRegroupedRows; ++row) {
#pragma unroll
      for (unsigned index = 0; index < Shape::kVectors; ++index) {
        const unsigned first = place_of(row * Shape::kColumns + index * kWarpSize * Shape::kWidth);
        visit(rows[row][index],
              reinterpret_cast<Narrow*>(own + first + place_of(Shape::column_of(0))));
      }
    }
    __syncwarp();
  };

  for_each_vector([](const auto& items, Narrow* place) { *place = Narrow::pack(items); });
  auto* share = reinterpret_cast<Share*>(own + place_of(lane_number() * kShare));
  auto items = Share(*share).unpack();
#pragma unroll
  for (unsigned item = 1; item < kShare; ++item)
    items[item] = combine(items[item - 1], items[item]);
  const Local total = scan_lanes<kLanes>(items[kShare - 1], lane_number() % kLanes, combine);
  const Local below = shuffle_up(total, 1);
  const Local before = lane_number() % kLanes == 0 ? identity : below;
#pragma unroll
  for (Local& item : items.items) item = combine(before, item);
  *share = Share::pack(items);
  __syncwarp();
  for_each_vector([](auto& items, const Narrow* place) { items = Narrow(*place).unpack(); });
  return total;
}

/// Asks L2 for the first rows of a later tile, a cache line to each request.
template <typename Shape, typename Job>
__device__ void prefetch_later_tile(const Job& job, const TileGrid& grid, unsigned tile) {
  using Tuning = tuning::ScanTable<typename Job::State>;
  constexpr unsigned kLine = lesser<unsigned>(128 / sizeof(typename Job::In), Shape::kColumns);
  constexpr unsigned kLines = Shape::kColumns / kLine;
  if (tile + Tuning::kLeadTiles >= gridDim.x) return;
  const MatrixTile<Shape, Job> later(job, grid, {tile + Tuning::kLeadTiles, 0});
  const unsigned column = threadIdx.x % kLines * kLine;
  const unsigned rows = column < later.columns() ? lesser(later.rows(), Tuning::kLeadRows) : 0;
#pragma unroll 1
  for (unsigned row = threadIdx.x / kLines; row < rows; row += Shape::kThreads / kLines) {
    prefetch_sector(later.input_at(row, column));
  }
}

/// A thread's share of the table of its warp's rows, as if nothing lay to their left or above.
/// The rows' own totals go to `row_totals`.
template <typename Shape, typename Local, typename Job>
__device__ auto load_own_table(Job& job, const MatrixTile<Shape, Job>& tile, Local* row_totals) {
  const auto identity = static_cast<Local>(job.task.identity);
  auto combine = job.task.combine;
  const auto loaded = tile.load();
  tile.prepare_chains(/*also_rows=*/true);

  constexpr unsigned kBatch = Shape::kVectors == 1 ? 1 : kRegroupedRows;
  Array<Array<Array<Local, Shape::kWidth>, Shape::kVectors>, Shape::kRowsPerWarp> table;
#pragma unroll
  for (unsigned first = 0; first < Shape::kRowsPerWarp; first += kBatch) {
#pragma unroll
    for (unsigned row = first; row < first + kBatch; ++row) {
      table[row] = array_of<Shape::kVectors>([&](unsigned index) {
        const auto items = loaded[row][index].unpack();
        return array_of<Shape::kWidth>([&](unsigned item) { return convert<Local>(items[item]); });
      });
    }
    Local total;
    if constexpr (kBatch == 1) {
      total = scan_in_lanes(table[first][0], identity, combine);
    } else {
      total = scan_regrouped<Shape>(&table[first], identity, combine);
    }
    constexpr unsigned kLanes = kWarpSize / kBatch;
    if (lane_number() % kLanes == kLanes - 1) row_totals[first + lane_number() / kLanes] = total;

#pragma unroll
    for (unsigned row = first > 0 ? first : 1; row < first + kBatch; ++row) {
      table[row] = array_of<Shape::kVectors>([&](unsigned index) {
        return array_of<Shape::kWidth>([&](unsigned item) {
          return combine(table[row - 1][index][item], table[row][index][item]);
        });
      });
    }
  }
  return table;
}

template <typename Shape, typename Local, typename Job>
__global__ void __launch_bounds__(Shape::kThreads, Shape::kBlocksEach)
    scan_table_tiles(Job job, TileGrid grid) {
  using State = typename Job::State;
  constexpr unsigned kWidth = Shape::kWidth;
  __shared__ SharedArray<Local, Shape::kRows> row_totals;
  __shared__ SharedArray<Local, Shape::kWarps * Shape::kColumns, kVectorBytes> last_rows;
  __shared__ SharedArray<State, Shape::kRows, kVectorBytes> left;
  __shared__ SharedArray<State, Shape::kColumns, kVectorBytes> above;
  auto& task = job.task;
  const auto none = static_cast<Local>(task.identity);
  const auto tile = MatrixTile<Shape, Job>::take(job, grid);
  const unsigned thread = threadIdx.x;

  // Each warp makes the table of its own rows.
  const auto table = load_own_table(job, tile, &row_totals[tile.top()]);
  Local* last_row = &last_rows[warp_number() * Shape::kColumns];
#pragma unroll
  for (unsigned own = 0; own < Shape::kVectors * kWidth; ++own) {
    last_row[Shape::column_of(own / kWidth) + own % kWidth] =
        table[Shape::kRowsPerWarp - 1][own / kWidth][own % kWidth];
  }
  __syncthreads();
  prefetch_later_tile<Shape>(job, grid, tile.number);

  // Look left, with the last column of the tile's table. Then up, with its last row.
  const Local in_last_row =
      thread < Shape::kColumns ? scan_down_warps<Shape>(last_rows, none, task.combine) : none;
  const Local in_last_column =
      block_scan<Shape::kThreads>(thread < Shape::kRows ? row_totals[thread] : none, task.combine);
  if (thread < tile.rows()) {
    left[thread] =
        tile.row_chain().exchange(tile.across, in_last_column, task.combine, task.identity);
  }
  __syncthreads();
  if (thread < tile.columns()) {
    const State total = task.combine(left[tile.rows() - 1], State(in_last_row));
    above[thread] = tile.column_chain().exchange(tile.down, total, task.combine, task.identity);
  }
  __syncthreads();

  const auto before = array_of<Shape::kVectors>([&](unsigned index) {
    return array_of<kWidth>([&](unsigned item) -> State {
      const unsigned column = Shape::column_of(index) + item;
      if (column - item >= tile.columns()) return task.identity;
      return task.combine(above[column], State(last_row[column]));
    });
  });
  tile.for_each_output([&](int row, int index, bool inside, auto* address) {
    if (!inside) return;
    const State to_the_left = left[tile.top() + row];
    Shape::Stored::pack(array_of<kWidth>([&](unsigned item) {
      const State in_these_rows = task.combine(to_the_left, State(table[row][index][item]));
      return task.leave(task.combine(before[index][item], in_these_rows));
    })).store(address);
  });
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
