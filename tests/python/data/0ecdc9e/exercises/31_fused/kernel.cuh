// Exercise 31. Add each squared difference as it is made, so that none is written to memory.
#pragma once

#include <algorithm>
#include <type_traits>
#include <warpladder/block_reduce.cuh>
#include <warpladder/plus.cuh>

#include "psnr/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

template <typename T>
using Square = std::conditional_t<std::is_integral_v<T>, unsigned, double>;

// Widen before subtracting: in a byte, 0 - 16 is 240. And square the difference, not the samples.
template <typename T>
__device__ Square<T> squared_difference(T left, T right) {
  const Square<T> high = left > right ? left : right;
  const Square<T> low = left > right ? right : left;
  return (high - low) * (high - low);
}

// A square goes from one register to another, and memory is only read.
template <typename T>
__global__ void subtract_and_sum(const T* left, const T* right, std::size_t count,
                                 ladder::SquaredError<T>* total) {
  const std::size_t stride = std::size_t{gridDim.x} * kBlockSize;
  ladder::SquaredError<T> sum = 0;
  for (std::size_t index = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x; index < count;
       index += stride) {
    sum += squared_difference(left[index], right[index]);
  }
  sum = warpladder::block_reduce<kBlockSize>(sum, warpladder::Plus{});
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

template <typename Total>
__global__ void to_decibels(const Total* total, std::size_t count, double peak,
                            warpladder::Psnr* result) {
  const double mse = static_cast<double>(*total) / static_cast<double>(count);
  *result = {mse, 10 * log10(peak * peak / mse)};
}

template <typename T>
void launch(const ladder::PsnrJob<T>& job) {
  auto* total = job.scratch.template take<ladder::SquaredError<T>>(1);
  cudaMemsetAsync(total, 0, sizeof(*total), job.stream);
  const unsigned blocks =
      std::min(ladder::blocks_for(job.count, 8 * kBlockSize), ladder::blocks_that_fit(kBlockSize));
  subtract_and_sum<<<blocks, kBlockSize, 0, job.stream>>>(job.left, job.right, job.count, total);
  to_decibels<<<1, 1, 0, job.stream>>>(total, job.count, job.peak, job.result);
}

}  // namespace
