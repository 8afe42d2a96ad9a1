#include "demand/block_demand.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checking/memory_map.hpp"
#include "counting/cost.hpp"

namespace warpladder_sim {
namespace {

constexpr unsigned kBytesOfSector = 32;
constexpr unsigned kBytesOfLine = 128;

/// The addresses of the active lanes, in the order of the lanes.
struct Addresses {
  explicit Addresses(const Request& request) {
    for_each_lane(request.active, [&](unsigned lane) { all[size++] = request.values[lane]; });
  }

  std::uint64_t* begin() { return all.data(); }
  std::uint64_t* end() { return all.data() + size; }

  /// Whether most lanes are as far from the last lane as that is from the one before.
  [[nodiscard]] bool have_a_stride() const {
    unsigned even = 0;
    for (unsigned at = 2; at < size; ++at) {
      even += all[at] - all[at - 1] == all[at - 1] - all[at - 2] ? 1 : 0;
    }
    return 2 * even + 2 >= size;
  }

  std::array<std::uint64_t, kLanes> all{};
  unsigned size = 0;
};

/// Lanes on one bank take turns, even if they update the same word.
unsigned turns_in_shared(const Request& request) {
  std::array<unsigned, kLanes> in_bank{};
  for (const std::uint64_t address : Addresses(request)) ++in_bank[address / 4 % kLanes];
  return *std::max_element(in_bank.begin(), in_bank.end());
}

unsigned different_addresses(const Request& request) {
  Addresses addresses(request);
  std::sort(addresses.begin(), addresses.end());
  return std::unique(addresses.begin(), addresses.end()) - addresses.begin();
}

}  // namespace

bool BlockDemand::Loads::repeats(const Request& request) {
  std::uint64_t digest = request.first.bytes();
  for_each_lane(request.active, [&](unsigned lane) {
    digest = (digest ^ request.values[lane] ^ std::uint64_t{lane} << 56) * 0x9e3779b97f4a7c15U;
    digest ^= digest >> 32;
  });
  const auto end = digests.begin() + std::min<std::size_t>(count, digests.size());
  if (std::find(digests.begin(), end, digest) != end) return true;
  digests[count++ % digests.size()] = digest;
  return false;
}

bool BlockDemand::OfWarp::repeats(const Request& request) {
  switch (request.first.operation()) {
    case Operation::kGlobalLoad:
      return global.repeats(request);
    case Operation::kSharedLoad:
      return shared.repeats(request);
    case Operation::kGlobalStore:
    case Operation::kAtomic:
      global.count = 0;
      return false;
    case Operation::kSharedStore:
    case Operation::kSharedAtomic:
      shared.count = 0;
      return false;
    case Operation::kBarrier:
    case Operation::kWarpBarrier:
      global.count = shared.count = 0;
      return false;
    default:
      return false;
  }
}

void BlockDemand::add_global(const Request& request, unsigned warp, Demand& demand) {
  constexpr std::uint64_t kFarApart = 256 << 10;
  constexpr unsigned kFewLines = 4;
  Addresses addresses(request);
  if (demand.array == 0) {
    if (const Region* region = memory_map().find(addresses.all[0], 1)) {
      demand.array = region->identity();
      demand.array_bytes = region->bytes;
    }
  }
  const bool has_a_stride = addresses.have_a_stride();
  std::sort(addresses.begin(), addresses.end());

  auto& sums = demand.sums;
  std::uint32_t& clock = warps_[warp].clock;
  bool is_new_to_warp = false;
  unsigned lines = 0;
  unsigned new_sectors = 0;
  for (const std::uint64_t* at = addresses.begin(); at != addresses.end(); ++lines) {
    const std::uint64_t number = *at / kBytesOfLine;
    unsigned sectors = 0;
    for (; at != addresses.end() && *at / kBytesOfLine == number; ++at) {
      sectors |= 1U << *at % kBytesOfLine / kBytesOfSector;
    }
    Line& line = lines_[number];
    unsigned known = 0;
    for_each_lane(sectors, [&](unsigned sector) {
      is_new_to_warp = is_new_to_warp || (line.users[sector] >> warp & 1) == 0;
    });
    for (unsigned sector = 0; sector < line.users.size(); ++sector) {
      known |= line.users[sector] != 0 ? 1U << sector : 0;
      line.users[sector] |= (sectors >> sector & 1) << warp;
    }
    if (request.first.operation() != Operation::kGlobalLoad) {
      known = std::exchange(line.written, line.written | sectors);
    }
    new_sectors += __builtin_popcount(sectors & ~known);
    sums[kSectors] += __builtin_popcount(sectors);
    sums[kNewLines] += known == 0 ? 1 : 0;
    if (const int again = __builtin_popcount(sectors & known); again > 0) {
      sums[kReuseGaps] += again * std::log2(1 + std::abs(1.0 * clock - line.used_at));
    }
    line.used_at = clock;
  }
  clock += lines;
  // L1 has banks like those of shared memory, and looks up four lines in a pass.
  sums[kPasses] += std::max(wavefronts_in_one_block(request).total, (lines + 3) / 4);
  sums[kLines] += lines;
  sums[kNewSectors] += new_sectors;
  sums[kNewRequests] += is_new_to_warp ? 1 : 0;
  const std::uint64_t spread = *(addresses.end() - 1) - *addresses.begin();
  if (lines > kFewLines && spread > kFarApart && !has_a_stride) {
    sums[kRandomSectors] += new_sectors;
    sums[kRandomSpreads] += new_sectors * std::log2(spread);
  }
}

void BlockDemand::add(const Request& request, unsigned warp) {
  const Operation operation = request.first.operation();
  OfStep& step = steps_[{request.first.site().key(), operation}];
  Demand& demand = step.demand;
  ++step.by_warp[warp];
  ++demand.sums[kRequests];
  demand.width = request.first.bytes();
  if (warps_[warp].repeats(request)) {
    ++demand.sums[kRepeats];
    return;
  }
  demand.sums[kActiveLanes] += __builtin_popcount(request.active);

  switch (operation) {
    case Operation::kAtomic:
      for (const std::uint64_t address : Addresses(request)) ++step.updates[address];
      demand.sums[kTurns] += cost_of(request).wasted;
      [[fallthrough]];
    case Operation::kGlobalLoad:
    case Operation::kGlobalStore:
      return add_global(request, warp, demand);
    case Operation::kSharedAtomic:
      demand.sums[kTurns] += turns_in_shared(request);
      [[fallthrough]];
    case Operation::kSharedLoad:
    case Operation::kSharedStore:
      demand.sums[kPasses] += cost_of(request).total;
      return;
    case Operation::kConstantLoad:
      demand.sums[kPasses] += different_addresses(request);
      return;
    default:
      return;
  }
}

void BlockDemand::hand_in(Demands& demands, std::map<Step, AtomicsSoFar>& atomics) {
  for (auto& [key, step] : steps_) {
    auto& sums = step.demand.sums;
    sums[kBusiest] = *std::max_element(step.by_warp.begin(), step.by_warp.end());
    if (!step.updates.empty()) {
      AtomicsSoFar& so_far = atomics[key];
      const double own = sums[kActiveLanes];
      for (const auto& [address, updates] : step.updates) {
        sums[kClashesInBlock] += 1.0 * updates * (updates - 1);
        sums[kClashesOfBlocks] += updates * so_far.on_address[address];
        so_far.on_address[address] += updates;
      }
      sums[kPairsInBlock] = own * (own - 1);
      sums[kPairsOfBlocks] = own * so_far.all;
      so_far.all += own;
    }
    demands[key].add_scaled(step.demand, 1);
  }
  *this = {};
}

}  // namespace warpladder_sim
