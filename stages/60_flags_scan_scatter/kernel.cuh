#pragma once

#include <cstdint>
#include <warpladder/scan.cuh>

#include "select/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

template <typename T>
__global__ void flag(const T* input, std::size_t count, T level, std::uint8_t* flags) {
  const std::size_t index = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x;
  if (index < count) flags[index] = input[index] >= level ? 1 : 0;
}

// A running sum of the flags includes the element's own, so its place is one less.
template <typename T>
__global__ void scatter(const T* input, std::size_t count, T level, const std::uint64_t* running,
                        T* output, std::size_t* kept) {
  const std::size_t index = std::size_t{blockIdx.x} * kBlockSize + threadIdx.x;
  if (index == 0) *kept = count == 0 ? 0 : running[count - 1];
  if (index >= count) return;
  const T value = input[index];
  if (value >= level) output[running[index] - 1] = value;
}

template <typename T>
void launch(const ladder::SelectJob<T>& job) {
  auto* flags = job.scratch.template take<std::uint8_t>(job.count);
  auto* running = job.scratch.template take<std::uint64_t>(job.count);
  auto& workspace = job.scratch.workspace(warpladder::scan_scratch_bytes<std::uint8_t>(job.count));
  const unsigned blocks = ladder::blocks_for(job.count, kBlockSize);
  flag<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, job.level, flags);
  ladder::check(warpladder::inclusive_scan(flags, job.count, running, workspace, job.stream));
  scatter<<<blocks, kBlockSize, 0, job.stream>>>(job.input, job.count, job.level, running,
                                                 job.output, job.kept);
}

}  // namespace
