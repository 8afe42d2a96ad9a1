#pragma once

#include "matching/job.hpp"

namespace {

constexpr unsigned kBlockSize = 256;

__global__ void place_bids(ladder::Pairs pairs, const bool* taken, unsigned* lowest,
                           ladder::RoundReport* report) {
  // Your turn: if this thread's pair is open, bid its index and set report->found_open_pair.
  // If one of its ids is out of range, set report->found_bad_id instead.
}

__global__ void keep_winners(ladder::Pairs pairs, bool* taken, const unsigned* lowest,
                             std::uint8_t* kept) {
  // Your turn: keep the pair that won, and take its ids.
}

void launch(const ladder::MatchingJob& job) {
  // The job is described in common/problems/matching/job.hpp.
  auto* taken = job.scratch.take<bool>(job.pairs.id_count);
  auto* lowest = job.scratch.take<unsigned>(1);
  auto* report = job.scratch.take<ladder::RoundReport>(1);
  // Your turn: clear what needs it, and run rounds while ladder::needs_another_round says so.
}

}  // namespace
