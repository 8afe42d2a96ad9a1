#pragma once

#include "select/job.hpp"

namespace {

template <typename T>
__global__ void keep(const T* input, std::size_t count, T level, T* output, std::size_t* kept) {
  if (blockIdx.x > 0 || threadIdx.x > 0) return;
  std::size_t place = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const T value = input[index];
    if (value >= level) output[place++] = value;
  }
  *kept = place;
}

template <typename T>
void launch(const ladder::SelectJob<T>& job) {
  keep<<<4, 256, 0, job.stream>>>(job.input, job.count, job.level, job.output, job.kept);
}

}  // namespace
