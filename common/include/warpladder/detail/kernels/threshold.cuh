// Blocks take tiles by ticket, from the front and from the back. A side closes at its first hit,
// and the search ends when both are closed or the sides meet. No block ever waits for another.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/block_reduce.cuh>
#include <warpladder/detail/blocks/hand_over.cuh>
#include <warpladder/detail/blocks/vector_span.cuh>
#include <warpladder/detail/elements/convert.cuh>
#include <warpladder/detail/tuning.hpp>
#include <warpladder/results.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

inline constexpr unsigned kSearchBlockSize = tuning::Threshold::kThreads;
inline constexpr unsigned kSearchLoads = tuning::Threshold::kLoads;
inline constexpr unsigned kSearchTile = kSearchBlockSize * kSearchLoads;

/// All zero between calls, so both bounds are kept in a form that grows from zero.
struct SearchState {
  /// A half for each side: the tickets it has given out, and kClosed. One atomic so takes a ticket
  /// and learns all there is to know about both sides.
  unsigned long long sides;
  unsigned long long first_inverted;
  unsigned long long last_plus_one;
  unsigned arrivals;
};

inline constexpr unsigned kClosed = 1U << 31;
inline constexpr unsigned kNoTile = ~0U;

struct SideTicket {
  unsigned tile;
  bool from_back;
};

/// The lowest and the highest of some indices.
struct IndexRange {
  unsigned first;
  unsigned last;

  __device__ static IndexRange none() { return {~0U, 0}; }
};

struct JoinRanges {
  __device__ IndexRange operator()(IndexRange left, IndexRange right) const {
    return {lesser(left.first, right.first), left.last > right.last ? left.last : right.last};
  }
};

template <typename T>
struct Search {
  static constexpr unsigned kWidth = VectorSpan<T>::kWidth;

  VectorSpan<T> input;
  T threshold;
  unsigned tiles;
  SearchState* state;
  Bounds* result;

  [[nodiscard]] __device__ bool is_hit(const T& element) const {
    return widen(element) >= widen(threshold);
  }

  /// Each block's first tile needs no atomic: even blocks start at the front, odd ones at the back.
  [[nodiscard]] __device__ SideTicket first_ticket() const {
    const bool from_back = blockIdx.x % 2 == 1;
    return {from_back ? tiles - 1 - blockIdx.x / 2 : blockIdx.x / 2, from_back};
  }

  /// `to_back` is the side to ask, and changes once that side is seen to be closed. A ticket from a
  /// closed side still counts: the other side's bound may lie in its tile.
  __device__ SideTicket next_ticket(bool& to_back) const {
    const bool from_back = to_back;
    const unsigned long long sides = atomicAdd(&state->sides, from_back ? 1ULL << 32 : 1ULL);
    const auto front = static_cast<unsigned>(sides);
    const auto back = static_cast<unsigned>(sides >> 32);
    const unsigned front_tiles = (front & ~kClosed) + (gridDim.x + 1) / 2;
    const unsigned back_tiles = (back & ~kClosed) + gridDim.x / 2;
    if ((front & back & kClosed) != 0 || front_tiles + back_tiles >= tiles) return {kNoTile, false};
    if (((from_back ? back : front) & kClosed) != 0) to_back = !from_back;
    return {from_back ? tiles - 1 - back_tiles : front_tiles, from_back};
  }

  __device__ void close(bool back) const {
    atomicOr(&state->sides, static_cast<unsigned long long>(kClosed) << (back ? 32 : 0));
  }

  __device__ void record(unsigned long long first, unsigned long long last) const {
    atomicMax(&state->first_inverted, ~first);
    atomicMax(&state->last_plus_one, last + 1);
  }

  __device__ void search_loose() const {
    if (threadIdx.x >= input.loose_count() || !is_hit(input.loose(threadIdx.x))) return;
    close(threadIdx.x >= input.head());
    const std::size_t place = input.place_of_loose(threadIdx.x);
    record(place, place);
  }

  /// The whole block calls this. Most tiles hold no hit, so it asks "any?" before "where?".
  __device__ void search_tile(SideTicket ticket) const {
    const std::size_t first = std::size_t{ticket.tile} * kSearchTile;
    const unsigned end = clamped(input.vector_count() - first, 0, kSearchTile);

    // A thread past the end of the last tile reads its last vector again, which changes nothing.
    const auto loaded = array_of<kSearchLoads>([&](unsigned load) {
      const unsigned index = threadIdx.x + load * kSearchBlockSize;
      return input.load(first, index < end ? index : end - 1);
    });
    bool hit = false;
#pragma unroll
    for (const auto& vector : loaded.items) {
#pragma unroll
      for (const T& item : vector.unpack().items) hit |= is_hit(item);
    }
    if (__syncthreads_or(hit) == 0) return;

    if (threadIdx.x == 0) close(ticket.from_back);
    const IndexRange hits =
        block_reduce<kSearchBlockSize>(hit ? locate(first, end) : IndexRange::none(), JoinRanges{});
    const std::size_t start = input.head() + first * kWidth;
    if (threadIdx.x == 0) record(start + hits.first, start + hits.last);
  }

  /// This thread's hits, counted in elements from the tile's start. It reads its vectors again,
  /// from the cache, so that the common path keeps no registers.
  __device__ IndexRange locate(std::size_t first, unsigned end) const {
    IndexRange hits = IndexRange::none();
#pragma unroll 1
    for (unsigned index = threadIdx.x; index < end; index += kSearchBlockSize) {
      const auto items = input.load(first, index).unpack();
#pragma unroll
      for (unsigned item = 0; item < kWidth; ++item) {
        const unsigned place = index * kWidth + item;
        if (is_hit(items[item])) hits = JoinRanges{}(hits, {place, place});
      }
    }
    return hits;
  }

  __device__ void finish() const {
    const unsigned long long first_inverted = atomicExch(&state->first_inverted, 0ULL);
    const unsigned long long last_plus_one = atomicExch(&state->last_plus_one, 0ULL);
    atomicExch(&state->sides, 0ULL);
    *result = {last_plus_one != 0, ~first_inverted, last_plus_one - 1};
  }
};

template <typename T>
__global__ void __launch_bounds__(kSearchBlockSize) search_from_both_ends(Search<T> search) {
  __shared__ SideTicket next;
  SideTicket ticket = search.first_ticket();
  bool to_back = ticket.from_back;

  if (blockIdx.x == 0) search.search_loose();
  while (ticket.tile < search.tiles) {
    search.search_tile(ticket);  // its barrier keeps thread 0 from `next` until all have read it
    if (search.tiles == gridDim.x) break;
    if (threadIdx.x == 0) next = search.next_ticket(to_back);
    __syncthreads();
    ticket = next;
  }

  if (block_arrives_last(search.state->arrivals, gridDim.x) && threadIdx.x == 0) search.finish();
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
