#pragma once

#include <unordered_map>
#include <vector>

#include "checking/history.hpp"

namespace warpladder_sim {

/// Reads of bytes that nothing had written. They are held back, because a read that only came too
/// early is reported as a race.
class UnwrittenReads {
 public:
  struct Read {
    Site site;
    Intent intent;
    ThreadName who;
    const Region* region;
    std::uintptr_t address;
    std::size_t bytes;
    const History* history;
  };

  void add(const Read& read);
  /// Call once no write can race with them any more.
  void report(Findings& findings);

 private:
  std::vector<Read> reads_;
  std::unordered_map<std::uint64_t, unsigned> at_site_;
};

}  // namespace warpladder_sim
