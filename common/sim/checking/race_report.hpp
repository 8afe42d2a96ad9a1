// Names the likeliest cause of a race, and puts it into words.
#pragma once

#include "checking/ledger.hpp"

namespace warpladder_sim {

struct Race {
  Touch earlier;  ///< in the order that the simulator ran them; one lane each
  Touch later;
  const Region* region;
  std::uintptr_t address;
  bool heard;                  ///< a fence in the later thread would have ordered them
  bool follows_start = false;  ///< the earlier is a copy, whose start happens before the later
};

void report_race(const Race& race, Ledger& ledger);

}  // namespace warpladder_sim
