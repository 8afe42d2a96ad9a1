#include "scheduling/loop_watch.hpp"

#include <algorithm>

namespace warpladder_sim {

bool LoopWatch::advances(std::uint64_t stretch, Site site, double gap) {
  if (stretch != stretch_) {
    stretch_ = stretch;
    age_ = 0;
    comparisons_.clear();
  }
  ++age_;
  const auto known = std::find_if(comparisons_.begin(), comparisons_.end(),
                                  [&](const Comparison& one) { return one.site == site; });
  if (known == comparisons_.end()) {
    comparisons_.push_back({site, gap, true, 0});
    return false;
  }
  const bool rising = gap > known->gap;
  if (!rising && !(gap < known->gap)) return false;  // the same, or not a number
  if (rising != known->rising || known->since == 0) known->since = age_;
  known->gap = gap;
  known->rising = rising;
  return age_ - known->since > age_ / 4;
}

}  // namespace warpladder_sim
