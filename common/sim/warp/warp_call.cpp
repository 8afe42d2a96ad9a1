#include "warp/warp_call.hpp"

#include <algorithm>

namespace warpladder_sim {
namespace {

template <typename Test>
std::uint32_t lanes_where(std::uint32_t lanes, Test test) {
  std::uint32_t found = 0;
  for_each_lane(lanes, [&](unsigned lane) { found |= test(lane) ? 1U << lane : 0; });
  return found;
}

std::int64_t combine(WarpOperation operation, std::int64_t left, std::int64_t right) {
  switch (operation) {
    case WarpOperation::kMin:
      return std::min(left, right);
    case WarpOperation::kMax:
      return std::max(left, right);
    case WarpOperation::kAnd:
      return left & right;
    case WarpOperation::kOr:
      return left | right;
    case WarpOperation::kXor:
      return left ^ right;
    default:
      return left + right;
  }
}

/// For the operations that give every lane the same result.
std::int64_t common_result(const WarpCalls& calls, std::uint32_t lanes) {
  const WarpCall& first = *calls[__builtin_ctz(lanes)];
  if (first.operation == WarpOperation::kActiveMask || first.operation == WarpOperation::kSync) {
    return lanes;
  }
  if (first.operation == WarpOperation::kBallot) {
    return lanes_where(lanes, [&](unsigned lane) { return calls[lane]->value != 0; });
  }
  std::int64_t result = first.value;
  for_each_lane(lanes & (lanes - 1), [&](unsigned lane) {
    result = combine(first.operation, result, calls[lane]->value);
  });
  return result;
}

}  // namespace

std::uint32_t partners(const WarpCalls& calls, unsigned lane) {
  const WarpCall& own = *calls[lane];
  return lanes_where(own.mask, [&](unsigned other) {
    const WarpCall* call = calls[other];
    return call != nullptr && call->mask == own.mask && call->operation == own.operation;
  });
}

std::uint32_t complete(const WarpCalls& calls, std::uint32_t lanes) {
  const WarpOperation operation = calls[__builtin_ctz(lanes)]->operation;
  std::uint32_t outside_mask = 0;
  if (operation == WarpOperation::kShuffle) {
    outside_mask =
        lanes_where(lanes, [&](unsigned lane) { return (lanes >> calls[lane]->source & 1) == 0; });
    for_each_lane(lanes, [&](unsigned lane) {
      const WarpCall& source = *calls[(outside_mask >> lane & 1) != 0 ? lane : calls[lane]->source];
      calls[lane]->result = source.value;
      calls[lane]->result_shadow = source.shadow;
    });
  } else if (operation == WarpOperation::kMatch) {
    for_each_lane(lanes, [&](unsigned lane) {
      calls[lane]->result = lanes_where(
          lanes, [&](unsigned other) { return calls[other]->value == calls[lane]->value; });
    });
  } else {
    const std::int64_t result = common_result(calls, lanes);
    for_each_lane(lanes, [&](unsigned lane) { calls[lane]->result = result; });
  }
  return outside_mask;
}

// The hardware looks only at the low five bits of the second argument.
unsigned source_at(unsigned lane, unsigned source, unsigned width) {
  return lane / width * width + source % width;
}

unsigned source_up(unsigned lane, unsigned delta, unsigned width) {
  return lane % width >= delta % kLanes ? lane - delta % kLanes : lane;
}

unsigned source_down(unsigned lane, unsigned delta, unsigned width) {
  return lane % width + delta % kLanes < width ? lane + delta % kLanes : lane;
}

/// Unlike the others, this may reach into an earlier segment.
unsigned source_xor(unsigned lane, unsigned flip, unsigned width) {
  const unsigned source = lane ^ (flip % kLanes);
  return source / width <= lane / width ? source : lane;
}

}  // namespace warpladder_sim
