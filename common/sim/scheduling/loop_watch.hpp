// Tells a long loop from an endless one, in a kernel that has shown no other progress for a while.
#pragma once

#include <cstdint>
#include <vector>

#include "source/site.hpp"

namespace warpladder_sim {

/// Watches one thread's comparisons. In a loop that is on its way to an end, the gap between the
/// two sides of one of them keeps moving in one direction. In an endless one each stands or goes
/// round.
class LoopWatch {
 public:
  /// True if this comparison has moved one way for a good part of the `stretch` with no progress.
  bool advances(std::uint64_t stretch, Site site, double gap);

 private:
  struct Comparison {
    Site site;
    double gap;
    bool rising;
    std::uint64_t since;
  };

  std::uint64_t stretch_ = 0;
  std::uint64_t age_ = 0;
  std::vector<Comparison> comparisons_;
};

}  // namespace warpladder_sim
