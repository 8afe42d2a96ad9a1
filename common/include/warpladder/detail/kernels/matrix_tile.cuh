// Matrices that are long both ways are cut into tiles that a block holds in registers. A warp has a
// few of a tile's rows, and a lane a few vectors of each.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/kernels/scan_job.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// How many tiles each matrix has, and which way their tickets run.
struct TileGrid {
  unsigned across;
  unsigned down;
  bool down_first;
};

/// Each row and each column of a matrix is a chain, and gets one thread of each of its tiles.
template <typename Types, typename Access, unsigned Warps, unsigned RowsPerWarp,
          unsigned LaneElements>
struct TileShape : Access {
  using Chain = LookBack<typename Types::State, tuning::Scan<typename Types::State>::kGroup>;

  static constexpr unsigned kWarps = Warps;
  static constexpr unsigned kRowsPerWarp = RowsPerWarp;
  static constexpr unsigned kThreads = Warps * kWarpSize;
  static constexpr unsigned kBlocksEach = tuning::ScanTiles::kThreadsEach / kThreads;
  static constexpr unsigned kRows = Warps * RowsPerWarp;
  static constexpr unsigned kColumns = kWarpSize * LaneElements;
  static constexpr unsigned kVectors = LaneElements / Access::kWidth;
  static_assert(kRows <= kThreads && kColumns <= kThreads);

  static constexpr TileGrid grid_for(Matrices shape) {
    return {static_cast<unsigned>(divide_up(shape.columns, kColumns)),
            static_cast<unsigned>(divide_up(shape.rows, kRows)), false};
  }

  // The slots of one matrix. A tile's chains are interleaved, so its threads poll neighbours.
  __host__ __device__ static constexpr std::size_t column_slots(TileGrid grid) {
    return Chain::slots_for(grid.down) * kColumns * grid.across;
  }
  __host__ __device__ static constexpr std::size_t row_slots(TileGrid grid) {
    return Chain::slots_for(grid.across) * kRows * grid.down;
  }

  /// Where in the tile one of this lane's vectors starts.
  __device__ static unsigned column_of(unsigned index) {
    return (index * kWarpSize + lane_number()) * Access::kWidth;
  }
};

/// Where a tile lies. Either way that tickets run, the tiles to its left and above have started.
template <typename Shape, typename Job>
class MatrixTile {
  using Chain = typename Shape::Chain;

 public:
  __device__ MatrixTile(const Job& job, const TileGrid& grid, Ticket ticket)
      : number(ticket.tile), job_(job), grid_(grid), tag_(ticket.tag) {
    const unsigned fast = grid.down_first ? grid.down : grid.across;
    const unsigned slow = grid.down_first ? grid.across : grid.down;
    const unsigned line = ticket.tile / fast;
    matrix_ = line / slow;
    across = grid.down_first ? line % slow : ticket.tile % fast;
    down = grid.down_first ? ticket.tile % fast : line % slow;
  }

  __device__ static MatrixTile take(const Job& job, const TileGrid& grid) {
    return {job, grid, take_ticket(job.tickets, [&] {
              using Tuning = tuning::ScanTiles;
              constexpr unsigned kEach = Tuning::kFirstBytesEach / sizeof(typename Job::In);
              const std::size_t count = job.shape.count * job.shape.rows * job.shape.columns;
              if (threadIdx.x == kWarpSize && blockIdx.x < Tuning::kFirstBlocks &&
                  (blockIdx.x + 1) * kEach <= count && !grid.down_first && !job.is_reversed()) {
                prefetch(job.input + blockIdx.x * kEach, kEach);
              }
            })};
  }

  // How much of the tile lies inside the matrix.
  [[nodiscard]] __device__ unsigned rows() const {
    return clamped(job_.shape.rows - std::size_t{down} * Shape::kRows, 0, Shape::kRows);
  }
  [[nodiscard]] __device__ unsigned columns() const {
    return clamped(job_.shape.columns - first_column(), 0, Shape::kColumns);
  }

  [[nodiscard]] __device__ const typename Job::In* input_at(unsigned row, unsigned column) const {
    return job_.input_at(first_row() + row, first_column() + column);
  }

  /// This thread's vectors, by row of the warp. Outside the matrix lie zeros.
  [[nodiscard]] __device__ __forceinline__ auto load() const {
    Array<Array<typename Shape::Loaded, Shape::kVectors>, Shape::kRowsPerWarp> loaded = {};
    for_each_input([&](int row, int index, bool inside, const auto* address) {
      if (inside) loaded[row][index] = Shape::Loaded::load(address);
    });
    return loaded;
  }

  /// Calls visit(row of the warp, index of the vector, inside the matrix, address).
  template <typename Visit>
  __device__ void for_each_input(Visit visit) const {
    for_each(input_at(top(), Shape::column_of(0)), job_.input_pitch, visit);
  }
  template <typename Visit>
  __device__ void for_each_output(Visit visit) const {
    for_each(job_.output_at(first_row() + top(), first_column() + Shape::column_of(0)),
             job_.output_pitch, visit);
  }

  // The chains of the column and the row that have this thread's number.
  [[nodiscard]] __device__ Chain column_chain() const {
    const std::size_t chains = std::size_t{matrix_} * grid_.across + across;
    return {job_.slots + chains * Chain::slots_for(grid_.down) * Shape::kColumns + threadIdx.x,
            Shape::kColumns, grid_.down, tag_};
  }
  [[nodiscard]] __device__ Chain row_chain() const {
    const std::size_t chains = std::size_t{matrix_} * grid_.down + down;
    return {job_.slots + job_.shape.count * Shape::column_slots(grid_) +
                chains * Chain::slots_for(grid_.across) * Shape::kRows + threadIdx.x,
            Shape::kRows, grid_.across, tag_};
  }

  /// One thread in four asks L2 for the slots, since so many share a sector.
  __device__ void prepare_chains(bool also_rows) const {
    if (threadIdx.x % 4 != 0) return;
    if (also_rows && threadIdx.x < rows()) row_chain().prepare(across);
    if (threadIdx.x < columns()) column_chain().prepare(down);
  }

  /// The warp's first row.
  __device__ static unsigned top() { return warp_number() * Shape::kRowsPerWarp; }

  unsigned number;
  unsigned across;
  unsigned down;

 private:
  [[nodiscard]] __device__ std::size_t first_row() const {
    return matrix_ * job_.shape.rows + std::size_t{down} * Shape::kRows;
  }
  [[nodiscard]] __device__ std::size_t first_column() const {
    return std::size_t{across} * Shape::kColumns;
  }

  template <typename T, typename Visit>
  __device__ void for_each(T* address, std::ptrdiff_t pitch, Visit visit) const {
    const int rows_left = static_cast<int>(rows() - top());
    const int columns_left = static_cast<int>(columns() - Shape::column_of(0));
#pragma unroll
    for (int row = 0; row < int{Shape::kRowsPerWarp}; ++row, address += pitch) {
#pragma unroll
      for (int index = 0; index < int{Shape::kVectors}; ++index) {
        const int offset = index * int{kWarpSize * Shape::kWidth};
        visit(row, index, row < rows_left && offset < columns_left, address + offset);
      }
    }
  }

  const Job& job_;
  const TileGrid& grid_;
  unsigned tag_;
  unsigned matrix_;
};

/// For the thread of a column: turns each warp's total there into the total of the warps above it,
/// and gives that of the whole tile.
template <typename Shape, typename Totals, typename Value, typename Combine>
__device__ Value scan_down_warps(Totals& totals, Value total, Combine combine) {
#pragma unroll
  for (unsigned warp = 0; warp < Shape::kWarps; ++warp) {
    Value& cell = totals[warp * Shape::kColumns + threadIdx.x];
    const Value own = cell;
    cell = total;
    total = combine(total, own);
  }
  return total;
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
