#include "counting/counts.hpp"

#include <cmath>

namespace warpladder_sim {

void Counts::add(const Request& request) {
  const Cost cost = cost_of(request);
  const auto lanes = static_cast<std::uint64_t>(__builtin_popcount(request.active));
  at(request.first.site())[static_cast<std::size_t>(request.first.operation())] +=
      {1, lanes, cost.total, cost.wasted};
}

void Counts::add_scaled(const Counts& other, double factor) {
  const auto scaled = [&](std::uint64_t count) {
    return static_cast<std::uint64_t>(std::round(static_cast<double>(count) * factor));
  };
  for (const auto& [step, demand] : other.demands) demands[step].add_scaled(demand, factor);
  for (const auto& [key, tallies] : other.sites_) {
    Tallies& own = sites_[key];
    for (std::size_t index = 0; index < kOperations; ++index) {
      const auto [requests, lanes, cost, wasted] = tallies[index];
      own[index] += {scaled(requests), scaled(lanes), scaled(cost), scaled(wasted)};
    }
  }
}

std::map<Location, Tallies> Counts::by_line() const {
  std::map<Location, Tallies> lines;
  for (const auto& [key, tallies] : sites_) {
    const Site site = Site::from_key(key);
    for (std::size_t index = 0; index < kOperations; ++index) {
      if (tallies[index].lanes > 0 && is_counted(static_cast<Operation>(index), site)) {
        lines[locate(site)][index] += tallies[index];
      }
    }
  }
  return lines;
}

}  // namespace warpladder_sim
