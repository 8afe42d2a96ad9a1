#pragma once

#include "segment_sum/job.hpp"

namespace {

constexpr unsigned kBlockSize = 128;

template <typename T>
__global__ void sum_segments(const T* input, const int* offsets, std::size_t segments, T* sums) {
  // Your turn: add up one segment. The job is described in common/problems/segment_sum/job.hpp.
}

template <typename T>
void launch(const ladder::SegmentSumJob<T>& job) {
  // Your turn: launch a thread for each of job.segments, on job.stream.
}

}  // namespace
