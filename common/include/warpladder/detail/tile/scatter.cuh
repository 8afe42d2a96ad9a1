// Stores a tile that lies in shared memory as a few runs, each of which has its own place in the
// output. A warp's stores begin on a sector, so only the ends of a run fill part of one.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/tile/movers.cuh>

namespace warpladder::detail {

/// To be declared __shared__. It cuts the runs into pieces, so that the warps have equal shares
/// whatever the runs' lengths. The block meets at a barrier between `clear`, `add` and `store`.
template <unsigned Threads, unsigned Cells, unsigned Runs>
class Scatter {
  /// In elements. With these, a piece's place in the largest array fits in 32 bits.
  static constexpr unsigned kAlignment = 16;
  /// Most runs of random keys fit in one piece.
  static constexpr unsigned kRows = divide_up(Cells / Runs * 9 / 8 + kAlignment, kWarpSize);
  static constexpr unsigned kSlots = kRows * kWarpSize;
  static constexpr unsigned kMostAtOnce = 4;
  static constexpr unsigned kMostPieces =
      divide_up(Runs + (Cells + Runs * kAlignment) / kSlots, kMostAtOnce) * kMostAtOnce;

  /// Of its slots, those from `begin` to `end` hold cells.
  struct alignas(16) Piece {
    unsigned target;  ///< of the first slot, in units of kAlignment
    int cell;         ///< of the first slot
    unsigned begin;
    unsigned end;
  };

 public:
  __device__ void clear() {
    for (unsigned at = threadIdx.x; at < kMostPieces; at += Threads) pieces_[at] = {};
    if (threadIdx.x == 0) count_ = 0;
  }

  /// So many cells from `cell` on go to the output from `target` on.
  __device__ void add(std::size_t target, unsigned cell, unsigned size) {
    if (size == 0) return;
    const unsigned lead = target % kAlignment;
    const unsigned pieces = (lead + size + kSlots - 1) / kSlots;
    Piece* const own = pieces_ + atomicAdd(&count_, pieces);
    Piece piece{static_cast<unsigned>(target / kAlignment), static_cast<int>(cell - lead), lead,
                lead + size};
#pragma unroll 4
    for (unsigned at = 0; at < pieces; ++at) {
      own[at] = piece;
      piece = {piece.target + kSlots / kAlignment, piece.cell + int{kSlots}, 0, piece.end - kSlots};
    }
  }

  /// A thread has up to `Bytes` on their way.
  template <unsigned Bytes, typename T>
  __device__ void store(const T* cells, T* output) const {
    constexpr unsigned kAtOnce =
        power_within(Bytes / kRows / clamped(sizeof(T), 4, ~0U), kMostAtOnce);
    const unsigned lane = lane_number();
    const unsigned count = count_;
    T* const own = opaque(output + lane);
#pragma unroll 1
    for (unsigned first = warp_number() * kAtOnce; first < count;
         first += Threads / kWarpSize * kAtOnce) {
      const auto pieces = array_of<kAtOnce>([&](unsigned at) {
        return Vector<Piece, 1, sizeof(Piece)>::load(pieces_ + first + at).unpack()[0];
      });
      const auto inside = [&](unsigned at, unsigned row) {
        return (row > 0 || lane >= pieces[at].begin) && lane + row * kWarpSize < pieces[at].end;
      };
      Array<Array<T, kRows>, kAtOnce> items;
#pragma unroll
      for (unsigned at = 0; at < kAtOnce; ++at) {
        const T* const from = cells + pieces[at].cell + lane;
#pragma unroll
        for (unsigned row = 0; row < kRows; ++row) {
          if (inside(at, row)) items[at][row] = from[row * kWarpSize];
        }
      }
#pragma unroll
      for (unsigned at = 0; at < kAtOnce; ++at) {
        T* const to = opaque(own + std::size_t{pieces[at].target} * kAlignment);
#pragma unroll
        for (unsigned row = 0; row < kRows; ++row) {
          if (inside(at, row)) to[row * kWarpSize] = items[at][row];
        }
      }
    }
  }

 private:
  /// The compiler then adds to this address, and does not work out each one afresh.
  template <typename T>
  __device__ static T* opaque(T* address) {
#ifdef __NVCC__
    asm volatile("" : "+l"(address));
    __builtin_assume(__isGlobal(address));
#endif
    return address;
  }

  Piece pieces_[kMostPieces];
  unsigned count_;
};

}  // namespace warpladder::detail
