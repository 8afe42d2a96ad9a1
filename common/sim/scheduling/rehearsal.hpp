// A rehearsal runs the host code on an input of real size, which nobody has filled: it holds zeros
// and takes no memory. Every launch's limits are checked, and its first and last blocks take their
// first steps.
//
// A GPU may start blocks in any order, so what those blocks do is how a real run could begin.
// Afterwards, memory lacks what the others would have written. All that is loaded from then on is
// tagged as incomplete, and a finding that depends on it is withheld.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <vector>

#include "checking/access.hpp"
#include "runtime/settings.hpp"

namespace warpladder_sim {

struct Launch;
struct Thread;

inline bool is_rehearsal() { return settings().rehearsal != Rehearsal::kNone; }

/// True from the first launch, copy or fill that a rehearsal has not done whole.
inline bool rehearsal_left_gaps = false;

/// One launch's part in a rehearsal.
class RehearsedLaunch {
 public:
  /// The clusters to run, in their order.
  static std::vector<std::uint64_t> clusters_of(const Shape& shape);
  /// Whether to stop here. Long loops have shown their bounds, and a wait may never end.
  static bool has_gone_far_enough(const Launch& launch);

  /// Call before an atomic update. If it draws a ticket, the last block gets the last one.
  void before_update(Thread& thread, const Access& access);

 private:
  struct Draw {
    std::uintptr_t counter;
    std::uint64_t cluster;
    std::uint64_t ticket;
  };

  std::vector<Draw> draws_;
  bool has_skipped_tickets_ = false;
};

// Once the host code can have seen a gap, nothing that it does says anything about a real run. So
// the first two of these may end the program.

/// Call once a launch has been reported.
void after_rehearsed_launch(const Launch& launch);
/// True if the rehearsal has dealt with the copy, or the fill, in its own way.
bool rehearse_copy(const void* to, const void* from, std::size_t bytes);
bool rehearse_fill(void* to, int byte, std::size_t bytes, bool is_unbroken);
/// For memory that both kernels and the host can reach.
void note_memory_open_to_host();

}  // namespace warpladder_sim
