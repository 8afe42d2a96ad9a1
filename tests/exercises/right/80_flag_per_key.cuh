// The textbook's split: a flag for each key, a scan of the flags, and a scatter.
#pragma once

#include <cstdint>
#include <warpladder/scan.cuh>

#include "sort/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

__global__ void flag(const unsigned* keys, unsigned count, unsigned bit, std::uint64_t* ones) {
  const unsigned index = blockIdx.x * kBlockSize + threadIdx.x;
  if (index < count) ones[index] = keys[index] >> bit & 1;
}

__global__ void scatter(const unsigned* keys, unsigned count, unsigned bit,
                        const std::uint64_t* ones, unsigned* output) {
  const unsigned index = blockIdx.x * kBlockSize + threadIdx.x;
  if (index >= count) return;
  const unsigned key = keys[index];
  const std::uint64_t zeros = count - ones[count - 1];
  output[(key >> bit & 1) != 0 ? zeros + ones[index] - 1 : index - ones[index]] = key;
}

template <typename T>
void launch(const ladder::SortJob<T>& job) {
  const unsigned blocks = ladder::blocks_for(job.count, kBlockSize);
  auto* ones = job.scratch.template take<std::uint64_t>(job.count);
  auto& workspace = job.scratch.workspace(warpladder::scan_scratch_bytes<std::uint64_t>(job.count));
  T* const places[] = {job.scratch.template take<T>(job.count), job.output};
  for (unsigned bit = 0; bit < job.bits; ++bit) {
    const T* from = bit == 0 ? job.input : places[1 - bit % 2];
    flag<<<blocks, kBlockSize, 0, job.stream>>>(from, job.count, bit, ones);
    ladder::check(warpladder::inclusive_scan(ones, job.count, ones, workspace, job.stream));
    scatter<<<blocks, kBlockSize, 0, job.stream>>>(from, job.count, bit, ones, places[bit % 2]);
  }
}

}  // namespace
