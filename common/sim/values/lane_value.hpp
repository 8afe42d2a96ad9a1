#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace warpladder_sim {

inline constexpr std::size_t kWidestPiece = 16;

using PieceBytes = std::array<unsigned char, kWidestPiece>;
/// A letter for each byte, as in a layout.
using Letters = std::array<char, kWidestPiece>;

/// What one thread loaded, stored or offered to a shuffle, in one step.
struct LaneValue {
  PieceBytes bytes = {};
  PieceBytes before = {};  ///< a store or an atomic
  Letters letters = {};
  std::uint32_t moment = 0;  ///< how many messages the launch had logged by then
  bool stores_followed = false;
};

}  // namespace warpladder_sim
