// Lines of one length lie end to end, and are cut into tiles with no regard for where they start.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <warpladder/detail/elements/numbers.hpp>

namespace warpladder::detail {

/// Divides numbers below 2^15 by one such number, in one multiplication.
class SmallDivisor {
 public:
  __host__ __device__ constexpr explicit SmallDivisor(unsigned divisor)
      : inverse_((1U << 31) / divisor + 1) {}

  [[nodiscard]] __device__ unsigned into(unsigned number) const {
    return __umulhi(2 * number, inverse_);
  }

 private:
  unsigned inverse_;
};

/// A place among such lines, which moves without a division.
struct Cursor {
  unsigned line;
  unsigned place;

  __device__ static Cursor at(unsigned offset, unsigned length) {
    return {offset / length, offset % length};
  }

  __device__ void advance(Cursor step, unsigned length) {
    line += step.line;
    place += step.place;
    if (place < length) return;
    place -= length;
    ++line;
  }
};

/// Where lines start within one tile. Those much longer than a tile are made to look shorter, so
/// that 32 bits are enough.
class LinesInTile {
 public:
  __device__ LinesInTile(std::size_t line_length, unsigned tile, unsigned tile_size)
      : start(std::size_t{tile} * tile_size),
        first_line(start / line_length),
        first_place(start - first_line * line_length),
        length(clamped(line_length, 0, 2 * kLargestTile)),
        continued(first_place == 0 ? 0 : clamped(line_length - first_place, 0, kLargestTile)),
        tile_size_(tile_size) {}

  /// Its line counts from the tile's first.
  [[nodiscard]] __device__ Cursor at(unsigned offset) const {
    return Cursor::at((continued == 0 ? 0 : length - continued) + offset, length);
  }

  /// What the look-back needs: the tile in which the first line began, and whether one begins here.
  [[nodiscard]] __device__ unsigned first_tile() const {
    return static_cast<unsigned>((start - first_place) / tile_size_);
  }
  [[nodiscard]] __device__ bool restarts() const { return continued < tile_size_; }

  std::size_t start;
  std::size_t first_line;
  std::size_t first_place;
  unsigned length;
  /// How far into the tile, or beyond it, a line from an earlier tile runs.
  unsigned continued;

 private:
  static constexpr unsigned kLargestTile = 1 << 20;
  unsigned tile_size_;
};

}  // namespace warpladder::detail
