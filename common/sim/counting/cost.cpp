#include "counting/cost.hpp"

#include <algorithm>

namespace warpladder_sim {
namespace {

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kBanks = 32;
constexpr unsigned kBankBytes = 4;

/// The different `unit`-byte pieces of memory in which these lanes' accesses start.
class Pieces {
 public:
  Pieces(const Request& request, std::uint32_t lanes, unsigned unit) {
    for_each_lane(lanes, [&](unsigned lane) { pieces_[size_++] = request.values[lane] / unit; });
    std::sort(pieces_.begin(), pieces_.begin() + size_);
    size_ = std::unique(pieces_.begin(), pieces_.begin() + size_) - pieces_.begin();
  }

  [[nodiscard]] unsigned size() const { return size_; }
  [[nodiscard]] const std::uint64_t* begin() const { return pieces_.data(); }
  [[nodiscard]] const std::uint64_t* end() const { return pieces_.data() + size_; }

 private:
  std::array<std::uint64_t, kLanes> pieces_{};
  unsigned size_ = 0;
};

/// An access is aligned to its size, so it never spans two sectors.
Cost sectors(const Request& request) {
  const unsigned total = Pieces(request, request.active, kSectorBytes).size();
  const unsigned bytes = Pieces(request, request.active, 1).size() * request.first.bytes();
  return {total, total - std::min(total, (bytes + kSectorBytes - 1) / kSectorBytes)};
}

/// Whether every active lane reads what its neighbour at `distance` reads, if that one is active.
bool in_pairs(const Request& request, unsigned distance) {
  bool paired = true;
  for_each_lane(request.active, [&](unsigned lane) {
    const unsigned other = lane ^ distance;
    paired = paired && (!request.has(other) || request.values[other] == request.values[lane]);
  });
  return paired;
}

/// A wavefront carries 128 bytes, so 8-byte accesses go by half warps and 16-byte ones by quarters.
/// Loads whose lanes pair up fit twice as many lanes.
unsigned lanes_per_wavefront(const Request& request) {
  if (request.first.bytes() <= kBankBytes) return kLanes;
  const unsigned lanes = kBanks * kBankBytes / request.first.bytes();
  const bool is_load = request.first.operation() == Operation::kSharedLoad;
  return is_load && (in_pairs(request, 1) || in_pairs(request, 2)) ? 2 * lanes : lanes;
}

/// Each block has banks of its own.
Cost wavefronts(Request request) {
  Cost cost;
  for (std::uint32_t left = request.active; left != 0; left &= ~request.active) {
    const int rank = rank_in(request.values[__builtin_ctz(left)]);
    request.active = 0;
    for_each_lane(left, [&](unsigned lane) {
      if (rank_in(request.values[lane]) == rank) request.active |= 1U << lane;
    });
    const Cost part = wavefronts_in_one_block(request);
    cost = {cost.total + part.total, cost.wasted + part.wasted};
  }
  return cost;
}

Cost collisions(const Request& request) {
  const auto lanes = static_cast<unsigned>(__builtin_popcount(request.active));
  return {0, lanes - Pieces(request, request.active, 1).size()};
}

Cost divergence(const Request& request) {
  bool splits = false;
  for_each_lane(request.active, [&](unsigned lane) {
    splits = splits || request.values[lane] != request.first.value();
  });
  return {splits ? 1U : 0U, 0};
}

}  // namespace

/// Each group of lanes takes as many wavefronts as its busiest bank has different words. Aligned
/// wide accesses that share one bank share them all, so their first words decide.
Cost wavefronts_in_one_block(const Request& request) {
  const unsigned group = lanes_per_wavefront(request);
  Cost cost;
  for (unsigned first = 0; first < kLanes; first += group) {
    const std::uint32_t lanes = request.active & (0xffffffffU >> (kLanes - group) << first);
    if (lanes == 0) continue;
    std::array<unsigned, kBanks> words{};
    unsigned busiest = 0;
    for (const std::uint64_t word : Pieces(request, lanes, kBankBytes)) {
      busiest = std::max(busiest, ++words[word % kBanks]);
    }
    cost.total += busiest;
    cost.wasted += busiest - 1;
  }
  return cost;
}

Cost cost_of(const Request& request) {
  switch (request.first.operation()) {
    case Operation::kGlobalLoad:
    case Operation::kGlobalStore:
      return sectors(request);
    case Operation::kSharedLoad:
    case Operation::kSharedStore:
      return wavefronts(request);
    case Operation::kAtomic:
      return collisions(request);
    case Operation::kSharedAtomic:
      return {wavefronts(request).total, collisions(request).wasted};
    case Operation::kBranch:
      return divergence(request);
    default:
      return {};
  }
}

}  // namespace warpladder_sim
