// Shuffles, votes and __syncwarp: calls that finish only when every lane in the mask has made one.
#pragma once

#include <array>
#include <cstdint>

#include "counting/event.hpp"
#include "flow/tag.hpp"

namespace warpladder_sim {

enum class WarpOperation : std::uint8_t {
  kSync,
  kShuffle,
  kBallot,
  kMatch,
  kActiveMask,
  kAdd,
  kMin,
  kMax,
  kAnd,
  kOr,
  kXor,
};

struct WarpCall {
  WarpOperation operation = WarpOperation::kSync;
  std::uint32_t mask = 0;
  std::int64_t value = 0;
  unsigned source = 0;  ///< the lane that a shuffle reads
  std::int64_t result = 0;
  Tag tag = {};              ///< of the value, and then of the result
  std::uint64_t shadow = 0;  ///< of a shuffle's value
  std::uint64_t result_shadow = 0;
};

/// By lane; null for a lane that is not waiting in a call.
using WarpCalls = std::array<WarpCall*, kLanes>;

/// The waiting lanes whose call is the same as that of `lane`.
std::uint32_t partners(const WarpCalls& calls, unsigned lane);

/// Gives each of `lanes` its result. Returns those that read a lane outside the group.
std::uint32_t complete(const WarpCalls& calls, std::uint32_t lanes);

// The lane that each kind of shuffle reads. A warp splits into segments of `width` lanes, and a
// lane whose source would lie outside its segment reads itself.
unsigned source_at(unsigned lane, unsigned source, unsigned width);
unsigned source_up(unsigned lane, unsigned delta, unsigned width);
unsigned source_down(unsigned lane, unsigned delta, unsigned width);
unsigned source_xor(unsigned lane, unsigned flip, unsigned width);

}  // namespace warpladder_sim
