// What a kernel can do with a barrier in memory.
#include "copies/barrier_calls.hpp"

#include <string>
#include <utility>

#include "hooks/memory.hpp"
#include "scheduling/cluster.hpp"

namespace warpladder_sim {
namespace {

constexpr std::size_t kBarrierBytes = 8;
constexpr std::int64_t kLargestCount = (1 << 20) - 1;

constexpr const char* kInitialiseFirst =
    "Have one thread initialise the barrier, and put a __syncthreads() between that and its first "
    "use. If other blocks use it, that must be a cluster.sync().";
const Fault kUnsetBarrier{"uninitialised_shared_read", cudaErrorLaunchFailure, kInitialiseFirst};
const Fault kEarlyUse{"shared_race", cudaErrorLaunchFailure, kInitialiseFirst};
const Fault kWrongCount{
    "divergent_barrier", cudaErrorLaunchFailure,
    "Initialise the barrier with the number of arrivals in one phase, and wait for each phase "
    "before arriving for the next. It can count up to 2^20 - 1 arrivals, and as many bytes."};

struct Home {
  Block& owner;
  std::uintptr_t address;
  const Region* variable;  ///< null for a local one
};

Home home_of(Thread& thread, const void* pointer, Site site) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (thread.fiber.on_stack(address)) return {*thread.block, address, nullptr};
  const Region& region =
      region_of(thread, {address, kBarrierBytes, Intent::kAtomicUpdate, site}, kBarrierBytes);
  if (region.space != Space::kShared) {
    thread.stop(kUnsupported, site,
                "uses a barrier in global memory, which is outside the simulator's subset of CUDA");
  }
  if (region.owner != nullptr) {
    return {*region.owner, address - region.base + region.home->base, region.home};
  }
  thread.block->uses_shared(region, site);
  return {*thread.block, address, &region};
}

void check_initialised_before(Thread& thread, const Mbarrier& barrier, Site site) {
  Launch& launch = *thread.launch;
  if (thread.cluster_waits >= barrier.published ||
      thread.block->checker().ordered(barrier.initialised, thread.rank) ||
      !launch.findings.is_new(kEarlyUse, barrier.initialised_at)) {
    return;
  }
  const ThreadName maker = launch.ledger.name(barrier.initialised);
  launch.findings.add({&kEarlyUse,
                       locate(site),
                       "race: " + name_in_grid(thread.name()) + " uses a barrier, and " +
                           name_in_grid(maker) + " initialises it at " +
                           name_line(barrier.initialised_at, site) + ", and nothing orders the two",
                       {thread.name(), maker},
                       locate(barrier.initialised_at)});
}

}  // namespace

Thread& thread_calling(Site& site, const void* return_address) {
  Thread& thread = device_thread("An asynchronous copy or barrier");
  thread.block->checker().settle_writes();
  thread.values.settle();
  thread.last_site = site = thread.site(return_address);
  ++thread.steps_this_turn;
  return thread;
}

FoundBarrier use_barrier(Thread& thread, const void* pointer, Site site) {
  const auto [owner, address, variable] = home_of(thread, pointer, site);
  Mbarrier* barrier = owner.mbarriers().find(address);
  if (barrier == nullptr) {
    thread.stop(kUnsetBarrier, site, "uses a barrier that has not been initialised");
  }
  if (thread.checking()) check_initialised_before(thread, *barrier, site);
  if (&owner != thread.block) {
    owner.cluster().signal(thread, owner, {address, kBarrierBytes, Intent::kAtomicUpdate, site},
                           *variable, *barrier);
  }
  return {*barrier, owner};
}

void mbarrier_init(void* pointer, unsigned arrivals) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  if (arrivals == 0 || arrivals > kLargestCount) {
    thread.stop(kWrongCount, site,
                "initialises a barrier for " + std::to_string(arrivals) + " arrivals");
  }
  const Home home = home_of(thread, pointer, site);
  Mbarrier& barrier = home.owner.mbarriers().make(home.address);
  barrier.wake_all();
  barrier = {arrivals, arrivals};
  barrier.initialised = thread.block->checker().now(thread.rank);
  barrier.initialised_at = site;
}

void mbarrier_invalidate(void* pointer) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  use_barrier(thread, pointer, site).barrier.expected = -1;
}

void mbarrier_publish() {
  const Thread& thread = device_thread("A fence");
  thread.block->mbarriers().publish(thread);
}

std::uint64_t mbarrier_arrive(void* pointer, unsigned arrivals, bool releases) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  const auto [barrier, owner] = use_barrier(thread, pointer, site);
  if (arrivals > barrier.missing) {
    thread.stop(kWrongCount, site,
                "arrives at a barrier whose phase " + std::to_string(barrier.phase) +
                    " then has more arrivals than the " + std::to_string(barrier.expected) +
                    " that it expects");
  }
  const bool is_own = &owner == thread.block;
  if (releases && thread.checking()) {
    Checker& checker = thread.block->checker();
    barrier.gathered.add(thread.launch->ledger.in_clusters ? checker.release(thread.rank)
                                                           : checker.past_of(thread.rank));
  }
  barrier.heard.add(is_own ? thread.hand_overs.heard : Heard{thread.hand_overs.heard.depth, 0});
  const std::uint64_t token = static_cast<std::uint64_t>(barrier.missing) << 32 | barrier.phase;
  barrier.missing -= arrivals;
  barrier.complete_if_due();
  return token;
}

void mbarrier_drop(void* pointer, unsigned arrivals) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  use_barrier(thread, pointer, site).barrier.expected -= arrivals;
}

void mbarrier_expect(void* pointer, std::int64_t bytes) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  Mbarrier& barrier = use_barrier(thread, pointer, site).barrier;
  barrier.bytes += bytes;
  if (std::abs(barrier.bytes) > kLargestCount) {
    thread.stop(kWrongCount, site,
                "makes a barrier wait for " + std::to_string(barrier.bytes) + " bytes");
  }
  barrier.complete_if_due();
}

void mbarrier_track_copies(void* pointer) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  use_barrier(thread, pointer, site)
      .barrier.gathered.add(Knowledge::of_thread(
          {thread.block->checker().agent(kPieces), thread.rank, thread.copies.pieces.latest()}));
}

bool mbarrier_test(void* pointer, std::uint64_t phase, bool acquires) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  Mbarrier& barrier = use_barrier(thread, pointer, site).barrier;
  const auto is_open = [&] { return barrier.phase % 2 == phase % 2; };
  if (is_open()) {
    // The first test fails, which shows up a kernel that tests only once.
    if (!std::exchange(thread.copies.was_refused, true)) return false;
    barrier.waiting.push_back(&thread);
    thread.wait(State::kAtMbarrier);
    if (is_open()) return false;
  }
  thread.copies.was_refused = false;
  barrier.awaited = barrier.phase;
  thread.hand_overs.heard.add(barrier.heard);
  thread.block->checker().acquire(thread.rank, barrier.released, acquires);
  return true;
}

}  // namespace warpladder_sim
