// Checks a sort's arguments, and picks its kernels from the length of a row.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <warpladder/detail/calls/limits.hpp>
#include <warpladder/detail/calls/resident_blocks.hpp>
#include <warpladder/detail/kernels/sort_sweep.cuh>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

/// Where each part of the scratch memory ends. The first three are cleared.
struct SortLayout {
  std::size_t tickets;
  std::size_t counts;
  std::size_t words;
  std::size_t values;
  std::size_t keys;
  std::size_t more_keys;  ///< in place of sorted keys that are not wanted
};

template <typename Job>
constexpr SortLayout sort_layout(std::size_t rows, std::size_t length, bool keeps_keys) {
  using Tuning = tuning::Sort;
  if (length <= Tuning::held_items(Job::kCellBytes) * kDigits || rows == 0 ||
      is_too_large({rows, length, 1}))
    return {};
  std::size_t end = 0;
  const auto add = [&end](std::size_t bytes) {
    return end += divide_up(bytes, kWorkspaceAlignment) * kWorkspaceAlignment;
  };
  const std::size_t tiles =
      rows * divide_up(length, tuning::SmallSweepTiles<Job::kCellBytes>::kTile);
  const std::size_t keys = rows * length * sizeof(typename Job::Bits);
  return {add(Job::kPasses * sizeof(unsigned)),
          add(rows * Job::kPasses * kDigits * sizeof(std::uint64_t)),
          add(tiles * kDigits * sizeof(std::uint64_t)),
          add(Job::kHasValues ? rows * length * sizeof(typename Job::Value) : 0),
          add(keys),
          add(keeps_keys ? 0 : keys)};
}

template <typename Job>
constexpr std::size_t sort_bytes(std::size_t rows, std::size_t length, bool keeps_keys) {
  const std::size_t bytes = sort_layout<Job>(rows, length, keeps_keys).more_keys;
  return bytes > 0 ? bytes + kWorkspaceAlignment - 1 : 0;
}

template <typename Job>
cudaError_t launch_counts(const Job& job, const SweepPlan& plan, cudaStream_t stream) {
  using Tuning = tuning::Sort;
  constexpr std::size_t kCopyBytes = Job::kPasses * kDigits * sizeof(unsigned);
  const auto kernel = count_digits<Job>;
  unsigned blocks = 0;
  const cudaError_t status = count_resident_blocks(kernel, Tuning::kCountThreads, 1, blocks);
  // A block's bins have 32 bits.
  const auto least = static_cast<unsigned>(divide_up(job.length, std::size_t{1} << 31));
  const unsigned parts =
      clamped(lesser(blocks / job.rows, job.length / Tuning::kLeastKeysCounted), least, ~0U);
  unsigned copies = power_within(job.length / parts / Tuning::kKeysForEachCopy, kWarpSize);
  if (copies > 1) copies = power_within(allow_all_shared_memory(kernel) / kCopyBytes, copies);
  kernel<<<static_cast<unsigned>(job.rows * parts), Tuning::kCountThreads, copies * kCopyBytes,
           stream>>>(job, plan, parts, copies);
  return status;
}

/// The passes take turns between the output and the scratch memory, and end in the output.
template <typename Tiles, typename Job>
cudaError_t launch_sweeps(const Job& job, const SortLayout& ends, std::byte* scratch,
                          cudaStream_t stream) {
  using Bits = typename Job::Bits;
  SweepPlan plan{reinterpret_cast<unsigned*>(scratch),
                 reinterpret_cast<unsigned long long*>(scratch + ends.tickets),
                 reinterpret_cast<unsigned long long*>(scratch + ends.counts),
                 static_cast<unsigned>(divide_up(job.length, Tiles::kTile))};
  const auto tiles = static_cast<unsigned>(job.rows * plan.tiles_each);
  cudaError_t status = reported(
      cudaMemsetAsync(scratch, 0, ends.counts + tiles * sizeof(*plan.words) * kDigits, stream));
  if (status == cudaSuccess) status = launch_counts(job, plan, stream);

  Bits* const keys[] = {
      job.sorted_keys != nullptr ? job.sorted_keys : reinterpret_cast<Bits*>(scratch + ends.keys),
      reinterpret_cast<Bits*>(scratch + ends.values)};
  typename Job::Value* const values[] = {
      job.sorted_values, reinterpret_cast<typename Job::Value*>(scratch + ends.words)};
  Job step = job;
  // With one pass, what is sorted in place has to move out of the way first.
  const auto move_aside = [&](auto*& from, auto* const* places) {
    if (Job::kPasses > 1 || from == nullptr || from != places[0] || status != cudaSuccess) return;
    status = reported(cudaMemcpyAsync(places[1], from, job.rows * job.length * sizeof(*from),
                                      cudaMemcpyDeviceToDevice, stream));
    from = places[1];
  };
  move_aside(step.keys, keys);
  move_aside(step.values, values);
  for (; plan.pass < Job::kPasses && status == cudaSuccess; ++plan.pass) {
    const unsigned left = Job::kPasses - 1 - plan.pass;
    step.sorted_keys = left == 0 ? job.sorted_keys : keys[left % 2];
    step.sorted_values = values[left % 2];
    sweep_digit<Tiles><<<tiles, Tiles::kThreads, Tiles::kSharedBytes, stream>>>(step, plan);
    status = cudaGetLastError();
    step.keys = step.sorted_keys;
    step.values = step.sorted_values;
  }
  return status;
}

template <typename Job>
cudaError_t launch_sort(const Job& job, void* scratch, std::size_t bytes, cudaStream_t stream) {
  using Tuning = tuning::Sort;
  if (job.rows == 0 || job.length == 0) return cudaSuccess;
  const bool keeps_keys = job.sorted_keys != nullptr;
  const std::size_t needed = sort_bytes<Job>(job.rows, job.length, keeps_keys);
  if (job.keys == nullptr || (Job::kHasValues ? job.sorted_values == nullptr : !keeps_keys) ||
      is_too_large({job.rows, job.length, 1}) ||
      (needed > 0 && (scratch == nullptr || bytes < needed))) {
    return cudaErrorInvalidValue;
  }
  if (job.length <= Tuning::kMostTinyLength) {
    const auto blocks = static_cast<unsigned>(divide_up(job.rows, kDigits / job.length));
    sort_tiny_rows<<<blocks, kDigits, 0, stream>>>(job);
    return cudaGetLastError();
  }
  if (needed == 0) {
    sort_held_rows<<<static_cast<unsigned>(job.rows), kDigits, 0, stream>>>(job);
    return cudaGetLastError();
  }

  auto* const aligned = static_cast<std::byte*>(scratch) +
                        (0 - reinterpret_cast<std::uintptr_t>(scratch)) % kWorkspaceAlignment;
  const SortLayout ends = sort_layout<Job>(job.rows, job.length, keeps_keys);
  using Large = tuning::LargeSweepTiles<Job::kCellBytes, Job::kHasValues>;
  if (job.length >= Tuning::kLeastLargeTiles * Large::kTile &&
      allow_all_shared_memory(sweep_digit<Large, Job>) >= Large::kSharedBytes) {
    return launch_sweeps<Large>(job, ends, aligned, stream);
  }
  using Small = tuning::SmallSweepTiles<Job::kCellBytes>;
  allow_all_shared_memory(sweep_digit<Small, Job>);
  return launch_sweeps<Small>(job, ends, aligned, stream);
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
