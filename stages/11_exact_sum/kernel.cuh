#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

#include "sum/job.hpp"

namespace {

constexpr unsigned kBlockSize = 128;
constexpr unsigned kLoads = 2;
constexpr unsigned kTrips = 32;  // enough to pay for clearing and merging the bins
// Bin b counts units of 2^(16 b - 150). The top ones only take carries.
constexpr int kBins = 21;

struct Totals {
  unsigned long long bins[kBins];
  float not_finite;
};

// A finite float is a signed whole number of 24 bits, times a power of two.
__device__ void add_to_own_bin(float value, long long (&bins)[16][kBlockSize], float& watch) {
  const unsigned bits = __float_as_uint(value);
  const unsigned exponent = bits >> 23 & 255;
  // A subnormal has no leading 1, and twice the weight that its exponent of 0 suggests.
  const int whole = static_cast<int>(exponent > 0 ? (bits & 0x7fffff) | 0x800000 : 2 * bits);
  const int weight = (bits >> 31 ? -1 : 1) * (1 << exponent % 16);
  bins[exponent / 16][threadIdx.x] += static_cast<long long>(whole) * weight;
  watch += value * 0x1p-100F;  // only an infinity or a NaN can make this one
}

// Each thread has a column of bins to itself, so it needs no atomics until the end.
__global__ void add_to_bins(const float* input, std::size_t count, Totals* totals) {
  __shared__ long long bins[16][kBlockSize];
  for (auto& bin : bins) bin[threadIdx.x] = 0;
  const std::size_t to_boundary = (0 - reinterpret_cast<std::uintptr_t>(input)) % 16 / 4;
  const std::size_t head = to_boundary < count ? to_boundary : count;
  const std::size_t vector_count = (count - head) / 4;
  const std::size_t tail = head + 4 * vector_count;
  const auto* vectors = reinterpret_cast<const float4*>(input + head);

  float watch = 0;
  const std::size_t start = std::size_t{blockIdx.x} * kLoads * kBlockSize + threadIdx.x;
  for (std::size_t first = start; first < vector_count; first += gridDim.x * kLoads * kBlockSize) {
    float4 loaded[kLoads] = {};
    for (unsigned load = 0; load < kLoads; ++load) {
      const std::size_t index = first + load * kBlockSize;
      if (index < vector_count) loaded[load] = vectors[index];
    }
    for (const float4 four : loaded) {
      for (const float value : {four.x, four.y, four.z, four.w}) add_to_own_bin(value, bins, watch);
    }
  }
  if (start < head) add_to_own_bin(input[start], bins, watch);
  if (tail + start < count) add_to_own_bin(input[tail + start], bins, watch);
  if (!isfinite(watch)) atomicAdd(&totals->not_finite, watch);
  __syncthreads();

  // Each thread's bin is split before it is merged, so that no total outgrows 64 bits.
  if (threadIdx.x >= 16) return;
  long long low = 0;
  long long high = 0;
  for (unsigned thread = 0; thread < kBlockSize; ++thread) {
    const long long part = bins[threadIdx.x][(thread + threadIdx.x) % kBlockSize];  // its own bank
    low += part & 0xffffffff;
    high += part >> 32;
  }
  atomicAdd(&totals->bins[threadIdx.x], static_cast<unsigned long long>(low));
  atomicAdd(&totals->bins[threadIdx.x + 2], static_cast<unsigned long long>(high));
}

// Writes sign * total as 16-bit digits. False if that is negative.
__device__ bool to_digits(const Totals& totals, int sign, unsigned (&digits)[kBins]) {
  long long carry = 0;
  for (int bin = 0; bin < kBins; ++bin) {
    carry += sign * static_cast<long long>(totals.bins[bin]);
    digits[bin] = carry & 0xffff;
    carry >>= 16;
  }
  return carry == 0;
}

__global__ void round_once(const Totals* totals, float* total) {
  unsigned digits[kBins];
  const bool negative = !to_digits(*totals, 1, digits);
  if (negative) to_digits(*totals, -1, digits);

  // Three digits fit in a double. A half below them stands for all the rest, and breaks a tie.
  int top = kBins - 1;
  while (top > 2 && digits[top] == 0) --top;
  bool more = false;
  for (int bin = 0; bin < top - 2; ++bin) more = more || digits[bin] != 0;
  const double leading = (digits[top] * 65536.0 + digits[top - 1]) * 65536.0 + digits[top - 2];
  const auto size = static_cast<float>(ldexp(leading + (more ? 0.5 : 0), 16 * (top - 2) - 150));
  *total = totals->not_finite != 0 ? totals->not_finite : negative ? -size : size;
}

template <typename T>
void launch(const ladder::SumJob<T>& job) {
  auto* totals = job.scratch.template take<Totals>(1);
  cudaMemsetAsync(totals, 0, sizeof(Totals), job.stream);
  const unsigned tiles = ladder::blocks_for(job.count, 4 * kLoads * kBlockSize);
  const unsigned blocks =
      std::max(std::min(tiles, ladder::blocks_that_fit(kBlockSize)), tiles / kTrips);
  add_to_bins<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, totals);
  round_once<<<1, 1, 0, job.stream>>>(totals, job.total);
}

}  // namespace
