#pragma once

#include <cstdint>
#include <warpladder/scan.cuh>

#include "select/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

template <typename T>
__global__ void flag(const T* input, std::size_t count, T level, std::uint8_t* flags) {
  // Your turn: write 1 for an element that is kept, and 0 for one that is not.
}

template <typename T>
__global__ void scatter(const T* input, std::size_t count, T level, const std::uint64_t* running,
                        T* output, std::size_t* kept) {
  // Your turn: write each kept element to its place, and their number to *kept. The job is
  // described in common/problems/select/job.hpp.
}

template <typename T>
void launch(const ladder::SelectJob<T>& job) {
  auto* flags = job.scratch.template take<std::uint8_t>(job.count);
  auto* running = job.scratch.template take<std::uint64_t>(job.count);
  auto& workspace = job.scratch.workspace(warpladder::scan_scratch_bytes<std::uint8_t>(job.count));
  const unsigned blocks = ladder::blocks_for(job.count, kBlockSize);
  // Your turn: flag, then warpladder::inclusive_scan, then scatter, all on job.stream.
}

}  // namespace
