#pragma once

#include "sort/job.hpp"

namespace {

__global__ void sort_by_byte(const unsigned* keys, unsigned count, unsigned shift,
                             unsigned* output) {
  if (blockIdx.x > 0 || threadIdx.x > 0) return;
  unsigned next[257] = {};
  for (unsigned index = 0; index < count; ++index) ++next[(keys[index] >> shift & 255) + 1];
  for (unsigned digit = 1; digit < 256; ++digit) next[digit] += next[digit - 1];
  for (unsigned index = 0; index < count; ++index) {
    const unsigned key = keys[index];
    output[next[key >> shift & 255]++] = key;
  }
}

template <typename T>
void launch(const ladder::SortJob<T>& job) {
  T* spare = job.scratch.template take<T>(job.count);
  const T* from = job.input;
  for (unsigned shift = 0; shift < job.bits; shift += 8) {
    T* to = (job.bits - shift) % 16 == 8 ? job.output : spare;
    sort_by_byte<<<4, 256, 0, job.stream>>>(from, job.count, shift, to);
    from = to;
  }
}

}  // namespace
