#pragma once

#include "copies/mbarrier.hpp"
#include "scheduling/block.hpp"

namespace warpladder_sim {

/// The keys of a block's agents, apart from those that are named after a barrier's address.
enum Agent : std::uint8_t { kPieces, kBulkReads, kBulkWrites };

struct FoundBarrier {
  Mbarrier& barrier;
  Block& owner;
};

/// For a barrier that the thread is about to use. Stops the launch if there is none.
FoundBarrier use_barrier(Thread& thread, const void* pointer, Site site);

/// The running thread, with its last store checked and its step counted.
Thread& thread_calling(Site& site, const void* return_address);

}  // namespace warpladder_sim
