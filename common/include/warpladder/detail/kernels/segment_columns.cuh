// Reduces or scans segments of a matrix's rows. A thread walks one column of one piece of the path,
// and looks back along that column. For a scan it then walks the piece again, from the cache.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/kernels/segment_path.cuh>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename State>
using ColumnChain = LookBack<State, tuning::Scan<State>::kGroup>;

/// In order, calls take(row, state) for each row, and close(which end, its segment's length).
template <typename Job, typename Take, typename Close>
__device__ void walk_piece(Job& job, const Piece& piece, std::size_t column, Take take,
                           Close close) {
  constexpr unsigned kRows = tuning::Segments::kRowsInFlight;
  const auto& path = job.path;
  const std::size_t least = path.start_of(0);
  const std::size_t most = path.start_of(path.segments);
  std::size_t start = path.start_of(piece.segment);
  unsigned closed = 0;
  const auto next_end = [&] {
    return closed < piece.ends ? path.start_of(piece.segment + closed + 1) : SIZE_MAX;
  };
  std::size_t end = next_end();
  const auto close_up_to = [&](std::size_t row) {
#pragma unroll 1
    for (; end <= row; start = end, end = next_end()) close(closed++, end - start);
  };

  const auto* address = job.input + piece.element * job.width + column;
#pragma unroll 1
  for (unsigned top = 0; top < piece.elements; top += kRows) {
    const auto loaded = load_rows<Vector<typename Job::Types::In, 1>, kRows>(
        address, job.width, [&](unsigned row) { return top + row < piece.elements; });
#pragma unroll
    for (unsigned index = 0; index < kRows; ++index) {
      if (top + index >= piece.elements) break;
      const std::size_t row = piece.element + top + index;
      close_up_to(row);
      take(row, least <= row && row < most ? job.task.enter(loaded[index].unpack()[0])
                                           : job.task.identity);
    }
  }
  close_up_to(path.length);
}

template <typename Job>
__global__ void __launch_bounds__(tuning::Segments::kThreads, 2) segment_columns(Job job) {
  using State = typename Job::State;
  auto& task = job.task;
  const Ticket ticket = take_ticket(job.tickets, [] {});
  const std::size_t thread = std::size_t{ticket.tile} * blockDim.x + threadIdx.x;
  const std::size_t column = thread % job.width;
  const auto pieces = static_cast<unsigned>(job.path.pieces());
  if (thread / job.width >= pieces) return;
  const auto number = static_cast<unsigned>(thread / job.width);
  const Piece piece = job.path.piece(number);

  // The first segment's total has to wait for the carry.
  State total = task.identity;
  State first = task.identity;
  std::size_t first_count = 0;
  walk_piece(
      job, piece, column,
      [&](std::size_t /*row*/, const State& state) { total = task.combine(total, state); },
      [&](unsigned end, std::size_t count) {
        if (end == 0) {
          first = total;
          first_count = count;
        } else if (!Job::kScans) {
          job.output[(piece.segment + end) * job.width + column] = job.result_of(total, count);
        }
        total = task.identity;
      });
  const ColumnChain<State> chain{job.slots + column, static_cast<unsigned>(job.width), pieces,
                                 ticket.tag};
  const unsigned origin = job.path.origin_of(piece, number, job.path.start_of(piece.segment));
  State carry = chain.exchange(number, total, task.combine, task.identity, origin, piece.ends > 0);

  if constexpr (Job::kScans) {
    total = task.identity;
    walk_piece(
        job, piece, column,
        [&](std::size_t row, const State& state) {
          job.output[row * job.width + column] =
              task.leave(task.combine(carry, task.step(total, state)));
        },
        [&](auto...) { carry = total = task.identity; });
  } else if (piece.ends > 0) {
    job.output[piece.segment * job.width + column] =
        job.result_of(task.combine(carry, first), first_count);
  }
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
