#pragma once

#include "reduce.h"

namespace cooperative_groups {

template <typename Group, typename T, typename Operator = plus<T>>
T inclusive_scan(const Group& group, T value, Operator combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(before, value);
  }
  return value;
}

template <typename Group, typename T, typename Operator = plus<T>>
T exclusive_scan(const Group& group, T value, Operator combine = {}) {
  const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T{} : before;
}

}  // namespace cooperative_groups
