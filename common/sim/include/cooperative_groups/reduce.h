#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define WARPLADDER_SIM_OPERATOR(name, result)              \
  template <typename T>                                    \
  struct name {                                            \
    T operator()(T left, T right) const { return result; } \
  };
WARPLADDER_SIM_OPERATOR(plus, left + right)
WARPLADDER_SIM_OPERATOR(less, right < left ? right : left)
WARPLADDER_SIM_OPERATOR(greater, left < right ? right : left)
WARPLADDER_SIM_OPERATOR(bit_and, (left & right))
WARPLADDER_SIM_OPERATOR(bit_or, left | right)
WARPLADDER_SIM_OPERATOR(bit_xor, left ^ right)
#undef WARPLADDER_SIM_OPERATOR

template <unsigned Size, typename Parent, typename T, typename Operator>
T reduce(const thread_block_tile<Size, Parent>& tile, T value, Operator combine) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2) {
    value = combine(value, tile.shfl_xor(value, distance));
  }
  return value;
}

template <typename T, typename Operator>
T reduce(const coalesced_group& group, T value, Operator combine) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T after = group.shfl_down(value, distance);
    const unsigned rank = group.thread_rank();
    if (rank % (2 * distance) == 0 && rank + distance < group.size()) value = combine(value, after);
  }
  return group.shfl(value, 0);
}

}  // namespace cooperative_groups
