#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>

#include "counting/cost.hpp"
#include "demand/demand.hpp"
#include "source/symbols.hpp"

namespace warpladder_sim {

struct Tally {
  std::uint64_t requests = 0;
  std::uint64_t lanes = 0;
  std::uint64_t cost = 0;
  std::uint64_t wasted = 0;

  void operator+=(const Tally& other) {
    requests += other.requests;
    lanes += other.lanes;
    cost += other.cost;
    wasted += other.wasted;
  }
  bool operator==(const Tally& other) const {
    return requests == other.requests && lanes == other.lanes && cost == other.cost &&
           wasted == other.wasted;
  }
};

using Tallies = std::array<Tally, kOperations>;

/// The branches inside std::min or a warp tile are not the learner's, and a GPU has none there.
inline bool is_counted(Operation operation, Site site) {
  return operation != Operation::kBranch || !in_system_header(site);
}

/// The counts of a launch, or of some of its blocks.
class Counts {
 public:
  Counts() = default;
  Counts(const Counts&) = delete;
  Counts& operator=(const Counts&) = delete;
  ~Counts() = default;

  void add(const Request& request);
  void add_lane(Operation operation, Site site) {
    ++at(site)[static_cast<std::size_t>(operation)].lanes;
  }
  /// `other` may be this one.
  void add_scaled(const Counts& other, double factor);

  [[nodiscard]] std::map<Location, Tallies> by_line() const;

  Demands demands;

 private:
  Tallies& at(Site site) {
    auto& [key, tallies] = recent_[(site.address ^ site.context) % recent_.size()];
    if (key != site.key()) tallies = &sites_[key = site.key()];
    return *tallies;
  }

  std::unordered_map<std::uint64_t, Tallies> sites_;
  std::array<std::pair<std::uint64_t, Tallies*>, 61> recent_{};
};

}  // namespace warpladder_sim
