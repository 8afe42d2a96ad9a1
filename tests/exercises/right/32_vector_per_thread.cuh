// One vector for each thread, with no loop over the input.
#pragma once

#define launch launch_of_the_reference
#include "../../../stages/32_packed_bytes/kernel.cuh"
#undef launch

template <typename T>
__global__ void add_squares(const T* left, const T* right, std::size_t count,
                            ladder::SquaredError<T>* total) {
  const std::size_t first = (std::size_t{blockIdx.x} * 64 + threadIdx.x) * 16;
  const bool aligned =
      (reinterpret_cast<std::uintptr_t>(left) | reinterpret_cast<std::uintptr_t>(right)) % 16 == 0;
  ladder::SquaredError<T> sum = 0;
  if (sizeof(T) == 1 && aligned && first + 16 <= count) {
    struct alignas(16) Words {
      unsigned four[4];
    };
    const Words one = *reinterpret_cast<const Words*>(left + first);
    const Words other = *reinterpret_cast<const Words*>(right + first);
    for (int word = 0; word < 4; ++word) {
      const unsigned gaps = __vabsdiffu4(one.four[word], other.four[word]);
      sum += __dp4a(gaps, gaps, 0U);
    }
  } else {
    for (std::size_t at = first; at < min(count, first + 16); ++at)
      sum += squared_difference(left[at], right[at]);
  }
  sum = warpladder::warp_reduce(sum, warpladder::Plus{});
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

template <typename T>
void launch(const ladder::PsnrJob<T>& job) {
  auto* total = job.scratch.template take<ladder::SquaredError<T>>(1);
  cudaMemsetAsync(total, 0, sizeof(*total), job.stream);
  add_squares<<<ladder::blocks_for(job.count, 1024), 64, 0, job.stream>>>(job.left, job.right,
                                                                          job.count, total);
  to_decibels<<<1, 1, 0, job.stream>>>(total, job.count, job.peak, job.result);
}
