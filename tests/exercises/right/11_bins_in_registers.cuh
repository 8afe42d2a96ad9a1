// Each thread has its own bins, and shuffles merge them.
#pragma once

#define launch launch_of_the_reference
#include "../../../stages/11_exact_sum/kernel.cuh"
#undef launch

/// A finite float as three signed digits of 16 bits, the lowest of which belongs in `bin`.
struct Digits {
  unsigned bin;
  long long parts[3];
};

inline __device__ Digits digits_of(float value) {
  const unsigned bits = __float_as_uint(value);
  const unsigned scale = max(bits >> 23 & 255, 1U);
  const long long size = ((bits & 0x7fffffLL) + ((bits >> 23 & 255) > 0 ? 1 << 23 : 0))
                         << scale % 16;
  const long long sign = bits >> 31 ? -1 : 1;
  return {scale / 16, {sign * (size & 0xffff), sign * (size >> 16 & 0xffff), sign * (size >> 32)}};
}

__global__ void add_in_registers(const float* input, std::size_t count, Totals* totals) {
  long long bins[18] = {};
  for (std::size_t at = blockIdx.x * blockDim.x + threadIdx.x; at < count;
       at += gridDim.x * blockDim.x) {
    const float value = input[at];
    if (!isfinite(value)) {
      atomicAdd(&totals->not_finite, value);
      continue;
    }
    const Digits digits = digits_of(value);
    for (unsigned part = 0; part < 3; ++part) bins[digits.bin + part] += digits.parts[part];
  }
  for (unsigned bin = 0; bin < 18; ++bin) {
    long long sum = bins[bin];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0U, sum, step);
    if (threadIdx.x % 32 == 0) atomicAdd(&totals->bins[bin], static_cast<unsigned long long>(sum));
  }
}

template <typename T>
void launch(const ladder::SumJob<T>& job) {
  auto* totals = job.scratch.template take<Totals>(1);
  cudaMemsetAsync(totals, 0, sizeof(Totals), job.stream);
  const unsigned blocks = std::min(ladder::blocks_for(job.count, 1024), 8U);
  add_in_registers<<<blocks, 64, 0, job.stream>>>(job.input, job.count, totals);
  round_once<<<1, 1, 0, job.stream>>>(totals, job.total);
}
