#pragma once

#include <algorithm>
#include <warpladder/block_scan.cuh>
#include <warpladder/operators.cuh>

#include "matching/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;
constexpr unsigned kEach = 4;  // pairs for each thread, so that their loads overlap
constexpr unsigned kMostRounds = 1024;
constexpr std::size_t kMostSlots = 1 << 22;  // one for each id would not stay in the cache
constexpr std::size_t kMostBids = 1 << 19;   // more would mostly lose to each other

// The candidates are the last round's bidders, then the pairs that the prefix has grown by.
struct Round {
  ladder::Pairs pairs;
  unsigned slot_mask;  // ids that share a slot of `lowest` can only make a pair wait a round
  unsigned *taken, *lowest, *carried, *bidders;  // `taken` has a bit for each id
  ladder::RoundReport* report;
  unsigned carried_count, first_fresh, candidates;

  __device__ uint2 pair(std::size_t index) const {
    return {unsigned(pairs.ids[2 * index]), unsigned(pairs.ids[2 * index + 1])};
  }
  __device__ bool is_free(unsigned id) const { return (taken[id / 32] >> id % 32 & 1) == 0; }
};

// A pair that is open bids at both its ids, and joins the list of bidders.
__global__ void place_bids(Round round) {
  unsigned indices[kEach];
  uint2 pairs[kEach] = {};
  bool open[kEach];
  for (unsigned item = 0; item < kEach; ++item) {
    const unsigned place = (blockIdx.x * kEach + item) * kBlockSize + threadIdx.x;
    indices[item] = place < round.carried_count ? round.carried[place]
                                                : round.first_fresh + place - round.carried_count;
    if (place < round.candidates) pairs[item] = round.pair(indices[item]);
  }
  bool bad = false;
  for (unsigned item = 0; item < kEach; ++item) {
    const bool in_range = max(pairs[item].x, pairs[item].y) < round.pairs.id_count;
    bad = bad || !in_range;
    open[item] = in_range && pairs[item].x != pairs[item].y && round.is_free(pairs[item].x);
  }
  unsigned bids = 0;
  for (unsigned item = 0; item < kEach; ++item) {
    open[item] = open[item] && round.is_free(pairs[item].y);
    bids += open[item] ? 1 : 0;
  }
  if (bad) round.report->found_bad_id = 1;

  // One atomic reserves places in the list for the whole block.
  __shared__ unsigned block_start;
  unsigned place = warpladder::block_exclusive_scan<kBlockSize>(bids, 0U, warpladder::Plus{});
  unsigned* length = &round.report->found_open_pair;
  if (threadIdx.x == kBlockSize - 1) block_start = atomicAdd(length, place + bids);
  __syncthreads();
  place += block_start;
  for (unsigned item = 0; item < kEach; ++item) {
    if (!open[item]) continue;
    atomicMin(&round.lowest[pairs[item].x & round.slot_mask], indices[item]);
    atomicMin(&round.lowest[pairs[item].y & round.slot_mask], indices[item]);
    round.bidders[place++] = indices[item];
  }
}

// By now `carried_count` is the number of this round's bidders.
__global__ void keep_winners(Round round, std::uint8_t* kept) {
  const unsigned place = blockIdx.x * kBlockSize + threadIdx.x;
  if (place >= round.carried_count) return;
  const unsigned index = round.bidders[place];
  const uint2 pair = round.pair(index);
  if (round.lowest[pair.x & round.slot_mask] != index) return;
  if (round.lowest[pair.y & round.slot_mask] != index) return;
  kept[index] = 1;
  atomicOr(&round.taken[pair.x / 32], 1U << pair.x % 32);
  atomicOr(&round.taken[pair.y / 32], 1U << pair.y % 32);
}

void launch(const ladder::MatchingJob& job) {
  const std::size_t count = job.pairs.count;
  if (count == 0) return;
  const std::size_t taken_words = job.pairs.id_count / 32 + 1;
  const std::size_t capacity = std::min(count, 2 * kMostSlots);
  unsigned slots = 1;
  while (slots < std::min(job.pairs.id_count, kMostSlots)) slots *= 2;
  Round round{job.pairs, slots - 1};
  round.taken = job.scratch.take<unsigned>(taken_words);
  round.lowest = job.scratch.take<unsigned>(slots);
  round.carried = job.scratch.take<unsigned>(capacity);
  round.bidders = job.scratch.take<unsigned>(capacity);
  round.report = job.scratch.take<ladder::RoundReport>(1);
  cudaMemsetAsync(job.kept, 0, count, job.stream);
  cudaMemsetAsync(round.taken, 0, taken_words * sizeof(unsigned), job.stream);

  std::size_t step = std::min(job.pairs.id_count / 8 + 1, kMostBids);
  for (unsigned bids = 0, rounds = 0; round.first_fresh < count || bids > 0; ++rounds) {
    if (rounds == kMostRounds) throw ladder::too_many_rounds(kMostRounds);
    const std::size_t fresh = std::min({step, count - round.first_fresh, capacity - bids});
    round.candidates = bids + fresh;
    cudaMemsetAsync(round.lowest, 0xff, slots * sizeof(unsigned), job.stream);
    cudaMemsetAsync(round.report, 0, sizeof(*round.report), job.stream);
    const unsigned blocks = ladder::blocks_for(round.candidates, kEach * kBlockSize);
    place_bids<<<blocks, kBlockSize, 0, job.stream>>>(round);
    round.carried_count = bids = ladder::open_pairs(round.report, job.stream);
    keep_winners<<<bids / kBlockSize + 1, kBlockSize, 0, job.stream>>>(round, job.kept);
    // The prefix doubles, unless that would bring too many bidders.
    step = std::min({2 * step, step * kMostBids / (bids + 1) + 1, capacity});
    round.first_fresh += fresh;
    std::swap(round.carried, round.bidders);
  }
}

}  // namespace
