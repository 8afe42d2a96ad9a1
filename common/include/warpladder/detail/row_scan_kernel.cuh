// Scans rows of any length. The matrix is cut into tiles as if it were one flat array, and the
// running sum restarts wherever a row does, so no shape leaves a thread idle.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <warpladder/detail/scan_job.cuh>

namespace warpladder::detail {

inline constexpr unsigned kMostRowWarps = 16;
inline constexpr unsigned kChainedRowWarps = 8;

template <typename Out>
using RowLookBack = LookBack<Out, kWarpSize, kWarpSize>;

/// Each slot gets a sector to itself, which makes polling it cheaper.
inline constexpr unsigned kRowSlotStride = 4;

template <unsigned Width>
inline constexpr unsigned kRowVectors = Width == 1 ? 16 : 8;

/// The neighbouring elements that one warp holds.
template <unsigned Width>
inline constexpr unsigned kWarpSpan = kWarpSize * kRowVectors<Width> * Width;

/// A place in a tile. Rows much longer than a tile are made to look shorter, to fit 32 bits.
struct RowCursor {
  unsigned row;  ///< from the tile's first
  unsigned column;

  __device__ void advance(RowCursor step, unsigned columns) {
    row += step.row;
    column += step.column;
    if (column < columns) return;
    column -= columns;
    ++row;
  }
};

/// Scans a vector from each lane. `carry` is the running sum just before the first lane's vector,
/// and becomes the one at the end of the last lane's.
template <typename Out, unsigned Width>
__device__ void scan_vectors(Vector<Out, Width>& vector, unsigned column, unsigned columns,
                             Out& carry) {
  const unsigned lane = threadIdx.x % kWarpSize;
  unsigned last = column;
#pragma unroll
  for (unsigned item = 1; item < Width; ++item) {
    last = last + 1 == columns ? 0 : last + 1;
    if (last > 0) vector.items[item] += vector.items[item - 1];
  }

  const unsigned vectors_before = last / Width;
  Out sum = warp_scan(vector.items[Width - 1], lesser(lane, vectors_before));
  if (vectors_before > lane) sum += carry;
  const Out before = from_lane_below(sum, carry);
  carry = __shfl_sync(kAllLanes, sum, kWarpSize - 1);
#pragma unroll
  for (unsigned item = 0; item + 1 < Width; ++item) {
    if (column > 0 && column + item < columns) vector.items[item] += before;
  }
  vector.items[Width - 1] = sum;
}

/// With `job.tickets` null, every tile starts a row and no tile needs another.
template <unsigned Width, bool Padded, typename In, typename Out>
__global__ void __launch_bounds__(kMostRowWarps* kWarpSize, 2)
    scan_row_tiles(ScanJob<In, Out> job, unsigned tile_size) {
  constexpr unsigned kSpan = kWarpSpan<Width>;
  constexpr unsigned kStep = kWarpSize * Width;
  constexpr std::size_t kLongest = std::size_t{kMostRowWarps} * kSpan;
  __shared__ Out warp_sums[kMostRowWarps];
  const unsigned lane = threadIdx.x % kWarpSize;
  const unsigned warp = threadIdx.x / kWarpSize;

  const auto size_from = [&](std::size_t start) {
    return static_cast<unsigned>(lesser<std::size_t>(job.rows * job.columns - start, tile_size));
  };
  const auto prefetch_tile = [&](std::size_t tile) {
    if (job.input_pitch == job.columns && threadIdx.x == 0)
      prefetch(job.input + tile * tile_size, size_from(tile * tile_size));
  };
  const Ticket ticket =
      job.tickets != nullptr ? start_tile(job, tile_size, prefetch_tile) : Ticket{blockIdx.x, 0};
  const std::size_t start = std::size_t{ticket.tile} * tile_size;
  const unsigned size = size_from(start);
  const std::size_t first_row = start / job.columns;
  const std::size_t first_column = start - first_row * job.columns;

  const auto columns = static_cast<unsigned>(lesser(job.columns, 2 * kLongest));
  const unsigned column_zero =
      first_column == 0
          ? 0
          : columns - static_cast<unsigned>(lesser(job.columns - first_column, kLongest));
  const auto cursor_at = [&](unsigned offset) {
    return RowCursor{(column_zero + offset) / columns, (column_zero + offset) % columns};
  };
  const unsigned own_offset = warp * kSpan + lane * Width;
  const RowCursor own = cursor_at(own_offset);
  const RowCursor step{kStep / columns, kStep % columns};

  // Calls visit(index, offset in the tile, cursor) for each of this thread's vectors.
  const auto for_each_vector = [&](auto visit) {
    RowCursor cursor = own;
#pragma unroll
    for (unsigned index = 0; index < kRowVectors<Width>; ++index) {
      visit(index, own_offset + index * kStep, cursor);
      cursor.advance(step, columns);
    }
  };

  Vector<Out, Width> vectors[kRowVectors<Width>] = {};
  const In* input = job.input + (Padded ? first_row * job.input_pitch + first_column : start);
  for_each_vector([&](unsigned index, unsigned offset, RowCursor cursor) {
    const std::size_t gaps = Padded ? cursor.row * (job.input_pitch - job.columns) : 0;
    if (offset + Width <= size) vectors[index] = load_vector<Out, Width>(input + offset + gaps);
  });
  const RowLookBack<Out> chain{job.slots, kRowSlotStride, gridDim.x, ticket.tag};
  if (job.tickets != nullptr && warp == 0) chain.prepare(ticket.tile);

  Out warp_sum{};
  const unsigned warp_column = __shfl_sync(kAllLanes, own.column, 0);
  if (warp_column + kSpan <= columns) {
    // No row starts after this warp's first element; the constants compile the tests away.
#pragma unroll
    for (Vector<Out, Width>& vector : vectors) scan_vectors(vector, kStep, kSpan, warp_sum);
  } else {
    for_each_vector([&](unsigned index, unsigned /*offset*/, RowCursor cursor) {
      scan_vectors(vectors[index], cursor.column, columns, warp_sum);
    });
  }
  if (lane == 0) warp_sums[warp] = warp_sum;
  __syncthreads();

  // The first warp turns each warp's sum into the running sum just before that warp.
  if (warp == 0) {
    const unsigned warps = blockDim.x / kWarpSize;
    const unsigned warps_before = cursor_at((lane + 1) * kSpan - 1).column / kSpan;
    const Out sum = warp_scan(lane < warps ? warp_sums[lane] : Out{}, lesser(lane, warps_before));
    Out before = from_lane_below(sum, Out{});
    if (job.tickets != nullptr) {
      const auto first_tile = static_cast<unsigned>((start - first_column) / tile_size);
      const bool restarts = first_column == 0 || job.columns - first_column < tile_size;
      const Out total = __shfl_sync(kAllLanes, sum, static_cast<int>(warps) - 1);
      const auto carry = chain.exchange(ticket.tile, total, first_tile, restarts);
      if (column_zero + lane * kSpan < columns) before += carry;
    }
    if (lane < warps) warp_sums[lane] = before;
  }
  __syncthreads();

  // That sum counts for the elements up to the first row start in this warp's span.
  const Out before = warp_sums[warp];
  const unsigned open_end = warp * kSpan + (warp_column == 0 ? 0 : columns - warp_column);
  Out* output = job.output + (Padded ? first_row * job.output_pitch + first_column : start);
  for_each_vector([&](unsigned index, unsigned offset, RowCursor cursor) {
#pragma unroll
    for (unsigned item = 0; item < Width; ++item) {
      if (offset + item < open_end) vectors[index].items[item] += before;
    }
    const std::size_t gaps = Padded ? cursor.row * (job.output_pitch - job.columns) : 0;
    if (offset + Width <= size) store_vector(output + offset + gaps, vectors[index]);
  });

  // Only a matrix without gaps can end partway through a vector. One thread finishes it.
  if (Padded || size % Width == 0) return;
  __syncthreads();
  if (threadIdx.x > 0) return;
  unsigned offset = size - size % Width;
  Out base = offset > 0 ? output[offset - 1] : before;
#pragma unroll 1
  for (Out sum{}; offset < size; ++offset) {
    if (cursor_at(offset).column == 0) base = sum = 0;
    sum += input[offset];
    output[offset] = base + sum;
  }
}

/// Tiles are smallest where vectors are single elements.
template <typename Out>
constexpr std::size_t row_scan_slots(std::size_t count) {
  return kRowSlotStride * RowLookBack<Out>::slots_for(
                              divide_up(count, std::size_t{kChainedRowWarps} * kWarpSpan<1>));
}

template <unsigned Width, bool Padded, typename In, typename Out>
void launch_row_tiles(ScanJob<In, Out> job, cudaStream_t stream) {
  constexpr std::size_t kSpan = kWarpSpan<Width>;
  std::size_t tile_size = kChainedRowWarps * kSpan;

  // Where a tile can hold whole rows and still start on a vector, it does.
  const std::size_t whole_rows = std::lcm(job.columns, std::size_t{Width});
  if (whole_rows <= kMostRowWarps * kSpan) {
    tile_size = std::max<std::size_t>(1, tile_size / whole_rows) * whole_rows;
    job.tickets = nullptr;
  }
  const auto tiles = static_cast<unsigned>(divide_up(job.rows * job.columns, tile_size));
  const auto threads = static_cast<unsigned>(divide_up(tile_size, kSpan)) * kWarpSize;
  scan_row_tiles<Width, Padded>
      <<<tiles, threads, 0, stream>>>(job, static_cast<unsigned>(tile_size));
}

template <typename In, typename Out>
void scan_rows(const ScanJob<In, Out>& job, cudaStream_t stream) {
  const bool dense = job.input_pitch == job.columns && job.output_pitch == job.columns;
  if (dense && job.starts_aligned()) {
    launch_row_tiles<kFullWidth<Out>, false>(job, stream);
  } else if (job.rows_aligned()) {
    launch_row_tiles<kFullWidth<Out>, true>(job, stream);
  } else {
    launch_row_tiles<1, true>(job, stream);
  }
}

}  // namespace warpladder::detail
