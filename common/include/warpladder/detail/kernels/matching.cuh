// A pair is open while its two ids differ and both are free. An open pair that comes before every
// other open pair at both of its ids is one that the pass in list order keeps.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <warpladder/detail/tuning.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

inline constexpr unsigned kBidBlockSize = tuning::Matching::kBidThreads;
inline constexpr unsigned kBidsPerThread = tuning::Matching::kBidsPerThread;

struct IdPair {
  unsigned first;
  unsigned second;
};

/// L2 drops what is read this way first, and so keeps the bids.
template <typename Id>
__device__ Id streamed(const Id* id) {
  if constexpr (std::is_same_v<Id, std::int32_t> || std::is_same_v<Id, std::uint32_t>) {
    return __ldcs(id);
  } else {
    return *id;
  }
}

template <typename Id>
struct Matching {
  const Id* ids;
  std::size_t id_count;
  std::uint8_t* kept;
  unsigned* taken;  ///< a bit for each id

  /// A pair with an id out of range sets `refused`, and reads as one that is never open.
  __device__ IdPair checked_pair(unsigned index, bool& refused) const {
    // Negative ids become huge.
    const auto first = static_cast<std::uint64_t>(streamed(ids + std::size_t{index} * 2));
    const auto second = static_cast<std::uint64_t>(streamed(ids + std::size_t{index} * 2 + 1));
    const bool in_range = first < id_count && second < id_count;
    refused = refused || !in_range;
    return {in_range ? static_cast<unsigned>(first) : 0,
            in_range ? static_cast<unsigned>(second) : 0};
  }

  [[nodiscard]] __device__ IdPair pair(unsigned index) const {
    return {static_cast<unsigned>(ids[std::size_t{index} * 2]),
            static_cast<unsigned>(ids[std::size_t{index} * 2 + 1])};
  }

  [[nodiscard]] __device__ bool is_free(unsigned id) const {
    return (taken[id / 32] >> id % 32 & 1) == 0;
  }

  [[nodiscard]] __device__ bool is_open(IdPair pair) const {
    return pair.first != pair.second && is_free(pair.first) && is_free(pair.second);
  }

  __device__ void keep(unsigned index, IdPair pair) const {
    kept[index] = 1;
    atomicOr(&taken[pair.first / 32], 1U << pair.first % 32);
    atomicOr(&taken[pair.second / 32], 1U << pair.second % 32);
  }
};

struct RoundCounters {
  unsigned bidders;
  unsigned refused;
};

/// A round's candidates are the last round's bidders, then the pairs that the prefix has grown by.
struct MatchingRound {
  const unsigned* carried;
  unsigned carried_count;
  unsigned first_fresh;
  unsigned candidates;
  unsigned* bidders;
  RoundCounters* counters;
  unsigned* slots;
  unsigned slot_bits;

  [[nodiscard]] __device__ unsigned candidate(unsigned place) const {
    return place < carried_count ? carried[place] : first_fresh + (place - carried_count);
  }

  /// Two ids in one slot can only make a pair wait a round: the first of all bidders always wins.
  /// Ids that differ only in their low bits never share one; the high bits spread regular strides.
  /// A multiplicative hash of the whole id is 9% slower on random pairs.
  [[nodiscard]] __device__ unsigned* slot(unsigned id) const {
    constexpr unsigned kGoldenRatio = 0x9e3779b1U;
    const unsigned shift = (id >> slot_bits) * kGoldenRatio >> (32 - slot_bits);
    return slots + ((id + shift) & ((1U << slot_bits) - 1));
  }

  /// The highest bid comes from the lowest index, so that an empty slot can be zero.
  __device__ static unsigned bid(unsigned index) { return ~index; }
};

/// Gives each thread `wanted` places in a list, with one global atomic for the whole block.
__device__ inline unsigned reserve_places(unsigned wanted, unsigned* length) {
  __shared__ unsigned block_wanted;
  __shared__ unsigned block_start;
  if (threadIdx.x == 0) block_wanted = 0;
  __syncthreads();
  const unsigned offset = wanted > 0 ? atomicAdd(&block_wanted, wanted) : 0;
  __syncthreads();
  if (threadIdx.x == 0) block_start = block_wanted > 0 ? atomicAdd(length, block_wanted) : 0;
  __syncthreads();
  return block_start + offset;
}

/// Each open candidate bids at both its ids and joins the list of bidders. The rest are decided.
template <typename Id>
__global__ void __launch_bounds__(kBidBlockSize)
    place_bids(Matching<Id> matching, MatchingRound round) {
  unsigned indices[kBidsPerThread] = {};
  IdPair pairs[kBidsPerThread] = {};
  bool open[kBidsPerThread] = {};

  // Each step waits for the loads of the one before, so it is taken for several pairs at once.
#pragma unroll
  for (unsigned item = 0; item < kBidsPerThread; ++item) {
    const unsigned place = (blockIdx.x * kBidsPerThread + item) * kBidBlockSize + threadIdx.x;
    open[item] = place < round.candidates;
    indices[item] = open[item] ? round.candidate(place) : 0;
  }
  // No branch or store may come between these loads, or each would wait for the one before.
  bool refused = false;
#pragma unroll
  for (unsigned item = 0; item < kBidsPerThread; ++item) {
    pairs[item] = matching.checked_pair(indices[item], refused);
  }
#pragma unroll
  for (unsigned item = 0; item < kBidsPerThread; ++item) {
    open[item] = open[item] && pairs[item].first != pairs[item].second &&
                 matching.is_free(pairs[item].first);
  }
  unsigned bids = 0;
#pragma unroll
  for (unsigned item = 0; item < kBidsPerThread; ++item) {
    open[item] = open[item] && matching.is_free(pairs[item].second);
    bids += open[item] ? 1 : 0;
  }
  if (refused) round.counters->refused = 1;

  unsigned place = reserve_places(bids, &round.counters->bidders);
#pragma unroll
  for (unsigned item = 0; item < kBidsPerThread; ++item) {
    if (!open[item]) continue;
    atomicMax(round.slot(pairs[item].first), MatchingRound::bid(indices[item]));
    atomicMax(round.slot(pairs[item].second), MatchingRound::bid(indices[item]));
    round.bidders[place++] = indices[item];
  }
}

template <typename Id>
__global__ void __launch_bounds__(kBidBlockSize)
    keep_winners(Matching<Id> matching, MatchingRound round, unsigned bidders) {
  const unsigned place = blockIdx.x * kBidBlockSize + threadIdx.x;
  if (place >= bidders) return;
  const unsigned index = round.bidders[place];
  const IdPair pair = matching.pair(index);
  const unsigned bid = MatchingRound::bid(index);
  if (*round.slot(pair.first) == bid && *round.slot(pair.second) == bid) matching.keep(index, pair);
}

/// For the host's pass in list order. A pair that is closed becomes one id twice.
template <typename Id>
__global__ void __launch_bounds__(kBidBlockSize)
    list_open_pairs(Matching<Id> matching, unsigned first, unsigned count, IdPair* list) {
  const unsigned place = blockIdx.x * kBidBlockSize + threadIdx.x;
  if (place >= count) return;
  const IdPair pair = matching.pair(first + place);
  list[place] = matching.is_open(pair) ? pair : IdPair{};
}

template <typename Id>
__global__ void __launch_bounds__(kBidBlockSize)
    keep_listed(Matching<Id> matching, const unsigned* list, unsigned count) {
  const unsigned place = blockIdx.x * kBidBlockSize + threadIdx.x;
  if (place < count) matching.keep(list[place], matching.pair(list[place]));
}

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
