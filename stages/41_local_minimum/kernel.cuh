#pragma once

#include "matching/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;
constexpr unsigned kMostRounds = 1024;

// A pair is open while its two ids differ and both are free. Every open pair bids its index at both
// its ids, so `lowest[id]` ends as the first open pair that wants that id.
__global__ void place_bids(ladder::Pairs pairs, const bool* taken, unsigned* lowest,
                           ladder::RoundReport* report) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= pairs.count) return;
  const auto first = static_cast<std::size_t>(pairs.ids[2 * index]);
  const auto second = static_cast<std::size_t>(pairs.ids[2 * index + 1]);

  if (first >= pairs.id_count || second >= pairs.id_count) {
    report->found_bad_id = 1;
  } else if (first != second && !taken[first] && !taken[second]) {
    atomicMin(&lowest[first], static_cast<unsigned>(index));
    atomicMin(&lowest[second], static_cast<unsigned>(index));
    report->found_open_pair = 1;
  }
}

// A launch of its own, because the winners are known only when every block has bid. No earlier pair
// can still take an id from a pair that is lowest at both.
__global__ void keep_winners(ladder::Pairs pairs, bool* taken, const unsigned* lowest,
                             std::uint8_t* kept) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index >= pairs.count) return;
  const auto first = static_cast<std::size_t>(pairs.ids[2 * index]);
  const auto second = static_cast<std::size_t>(pairs.ids[2 * index + 1]);
  if (lowest[first] != index || lowest[second] != index) return;

  kept[index] = 1;
  taken[first] = true;
  taken[second] = true;
}

void launch(const ladder::MatchingJob& job) {
  const ladder::Pairs pairs = job.pairs;
  if (pairs.count == 0) return;
  const unsigned blocks = ladder::blocks_for(pairs.count, kBlockSize);
  auto* taken = job.scratch.take<bool>(pairs.id_count);
  auto* lowest = job.scratch.take<unsigned>(pairs.id_count);
  auto* report = job.scratch.take<ladder::RoundReport>(1);
  cudaMemsetAsync(job.kept, 0, pairs.count, job.stream);
  cudaMemsetAsync(taken, 0, pairs.id_count, job.stream);

  for (unsigned round = 0; round < kMostRounds; ++round) {
    cudaMemsetAsync(lowest, 0xff, pairs.id_count * sizeof(unsigned), job.stream);
    cudaMemsetAsync(report, 0, sizeof(*report), job.stream);
    place_bids<<<blocks, kBlockSize, 0, job.stream>>>(pairs, taken, lowest, report);
    if (!ladder::needs_another_round(report, job.stream)) return;
    keep_winners<<<blocks, kBlockSize, 0, job.stream>>>(pairs, taken, lowest, job.kept);
  }
  throw ladder::too_many_rounds(kMostRounds);
}

}  // namespace
