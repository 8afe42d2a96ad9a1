// The host's side of a matching: rounds of bids over a growing prefix of the list.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <warpladder/detail/calls/matching_tail.hpp>
#include <warpladder/detail/kernels/matching.cuh>
#include <warpladder/detail/kernels/matching_plan.hpp>
#include <warpladder/workspace.hpp>

namespace warpladder::detail {
inline namespace WARPLADDER_TARGET {

template <typename Id>
class MatchingRounds {
 public:
  /// `scratch` has the plan's `scratch_words`.
  MatchingRounds(const MatchingPlan& plan, unsigned* scratch, cudaStream_t stream)
      : plan_(plan),
        scratch_(scratch),
        taken_(slots() + (std::size_t{1} << plan.slot_bits)),
        carried_(taken_ + plan.taken_words),
        bidders_(carried_ + plan.capacity),
        stream_(stream) {}

  /// Leaves zeros in the scratch memory, also after a refused id.
  cudaError_t run(const Id* ids, std::size_t count, std::size_t id_count, std::uint8_t* kept) {
    note(cudaMemsetAsync(kept, 0, count, stream_));
    clear(taken_, plan_.taken_words);
    decide_all({ids, id_count, kept, taken_}, count);
    clear(scratch_, plan_.scratch_words() - plan_.capacity + longest_list_);
    note(cudaStreamSynchronize(stream_));
    return status_;
  }

 private:
  void decide_all(const Matching<Id>& matching, std::size_t count) {
    std::size_t prefix = 0;
    std::size_t step = plan_.first_step;
    std::size_t decided = 0;
    unsigned carried = 0;
    while (status_ == cudaSuccess && (prefix < count || carried > 0)) {
      if (carried == 0) decided = prefix;
      const std::size_t fresh = std::min({step, count - prefix, plan_.capacity - carried});
      const MatchingRound round = next_round(carried, prefix, fresh);
      const unsigned bidders = collect_bids(matching, round);
      prefix += fresh;
      step = plan_.next_step(step, bidders);

      if (bidders == 0) {
        carried = 0;
      } else if (has_stalled(carried, round.candidates - bidders)) {
        finish_on_host(matching, bidders, decided, prefix);
        carried = 0;
      } else {
        keep_winners<Id>
            <<<blocks_for(bidders), kBidBlockSize, 0, stream_>>>(matching, round, bidders);
        carried = bidders;
      }
      note(cudaGetLastError());
      std::swap(carried_, bidders_);
    }
  }

  /// Decides the bidders, which lie from `first` up to `end`. The pairs travel through the slots.
  void finish_on_host(const Matching<Id>& matching, unsigned bidders, std::size_t first,
                      std::size_t end) {
    const unsigned room = lesser(1U << plan_.slot_bits >> 1, tuning::Matching::kPairsToHost);
    if (!tail_.reserve(matching.id_count, room)) return note(cudaErrorMemoryAllocation);
    if (end - first > 2 * std::size_t{bidders}) {
      first = end;
      for (unsigned at = 0; at < bidders; at += room) {
        const unsigned count = lesser(bidders - at, room);
        download(tail_.words(), bidders_ + at, count);
        if (status_ != cudaSuccess) return;
        first = lesser<std::size_t>(first, *std::min_element(tail_.words(), tail_.words() + count));
      }
    }
    for (; first < end && status_ == cudaSuccess; first += room) {
      const auto from = static_cast<unsigned>(first);
      const unsigned count = clamped(end - first, 0, room);
      list_open_pairs<Id><<<blocks_for(count), kBidBlockSize, 0, stream_>>>(
          matching, from, count, reinterpret_cast<IdPair*>(slots()));
      download(tail_.words(), slots(), 2 * count);
      const unsigned kept = status_ == cudaSuccess ? tail_.decide(from, count) : 0;
      if (kept == 0) continue;
      note(cudaMemcpyAsync(slots(), tail_.words(), kept * sizeof(unsigned), cudaMemcpyHostToDevice,
                           stream_));
      keep_listed<Id><<<blocks_for(kept), kBidBlockSize, 0, stream_>>>(matching, slots(), kept);
    }
  }

  static unsigned blocks_for(unsigned count) { return (count + kBidBlockSize - 1) / kBidBlockSize; }

  void download(void* to, const void* from, std::size_t words) {
    note(cudaGetLastError());
    note(cudaMemcpyAsync(to, from, words * sizeof(unsigned), cudaMemcpyDeviceToHost, stream_));
    note(cudaStreamSynchronize(stream_));
  }

  /// A small round uses few of the slots, so that it has few to clear.
  MatchingRound next_round(unsigned carried, std::size_t prefix, std::size_t fresh) {
    const std::size_t candidates = carried + fresh;
    const unsigned slot_bits = std::min(bits_for(candidates) + 4, plan_.slot_bits);
    clear(scratch_, MatchingPlan::kCounterWords + (std::size_t{1} << slot_bits));
    return {carried_,
            carried,
            static_cast<unsigned>(prefix),
            static_cast<unsigned>(candidates),
            bidders_,
            reinterpret_cast<RoundCounters*>(scratch_),
            slots(),
            slot_bits};
  }

  /// Waits for the number of bidders, which is zero after an error.
  unsigned collect_bids(const Matching<Id>& matching, const MatchingRound& round) {
    constexpr unsigned kPerBlock = kBidBlockSize * kBidsPerThread;
    const auto blocks = static_cast<unsigned>(divide_up(round.candidates, kPerBlock));
    place_bids<Id><<<blocks, kBidBlockSize, 0, stream_>>>(matching, round);
    RoundCounters counted{};
    download(&counted, round.counters, sizeof(counted) / sizeof(unsigned));
    longest_list_ = std::max(longest_list_, counted.bidders);
    if (counted.refused != 0) note(cudaErrorInvalidValue);
    return status_ == cudaSuccess ? counted.bidders : 0;
  }

  void clear(unsigned* words, std::size_t count) {
    note(cudaMemsetAsync(words, 0, count * sizeof(unsigned), stream_));
  }

  /// Keeps the first error.
  void note(cudaError_t status) {
    if (reported(status) != cudaSuccess && status_ == cudaSuccess) status_ = status;
  }

  [[nodiscard]] unsigned* slots() const { return scratch_ + MatchingPlan::kCounterWords; }

  MatchingPlan plan_;
  unsigned* scratch_;
  unsigned* taken_;
  unsigned* carried_;
  unsigned* bidders_;
  unsigned longest_list_ = 0;
  MatchingTail tail_;
  cudaStream_t stream_;
  cudaError_t status_ = cudaSuccess;
};

}  // namespace WARPLADDER_TARGET
}  // namespace warpladder::detail
