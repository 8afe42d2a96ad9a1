// Called before every load, store, copy and atomic in the program.
#include "hooks/memory.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "checking/dynamic_shared.hpp"
#include "runtime/settings.hpp"
#include "scheduling/cluster.hpp"
#include "waits/host_watch.hpp"

namespace warpladder_sim {
namespace {

constexpr std::size_t kWidestAccess = 16;

Operation operation_for(Intent intent, Space space) {
  if (intent == Intent::kRead) {
    if (space == Space::kConstant) return Operation::kConstantLoad;
    return space == Space::kShared ? Operation::kSharedLoad : Operation::kGlobalLoad;
  }
  if (is_atomic(intent))
    return space == Space::kShared ? Operation::kSharedAtomic : Operation::kAtomic;
  return space == Space::kShared ? Operation::kSharedStore : Operation::kGlobalStore;
}

bool is_built_in_index(std::uintptr_t address) {
  const auto in = [&](const uint3& variable) {
    return address - reinterpret_cast<std::uintptr_t>(&variable) < sizeof(variable);
  };
  return in(warpladder_sim_thread_index) || in(warpladder_sim_block_index) ||
         in(warpladder_sim_block_size) || in(warpladder_sim_grid_size);
}

/// Memory that a GPU keeps in registers or in the instruction stream.
inline bool is_free_to_read(const Thread& thread, std::uintptr_t address) {
  const LaunchRequest& request = thread.launch->request;
  return address - reinterpret_cast<std::uintptr_t>(request.closure) < request.closure_bytes ||
         is_built_in_index(address) || MemoryMap::is_read_only_data(address);
}

Way way_of(Intent intent, bool strong) {
  if (writes(intent)) return strong ? kStrongStore : kPlainStore;
  return strong ? kStrongLoad : kPlainLoad;
}

/// For the work of other streams, and the host, to be checked against.
void note_touch(Launch& launch, const Access& access, const Region& region) {
  if (region.space == Space::kShared || !settings().races) return;
  const bool strong = access.is_volatile || is_atomic(access.intent) || access.use == Use::kGuess;
  if (access.intent == Intent::kAtomicUpdate) {
    launch.touches.add(region, access.address, access.bytes, kStrongLoad);
  }
  launch.touches.add(region, access.address, access.bytes, way_of(access.intent, strong));
  if (access.ordering.releases) launch.touches.note_release();
}

/// Through a window, into another block of the cluster. It is checked at the variable's own
/// address.
void observe_visit(Thread& thread, Access access, const Region& window, std::size_t width) {
  Block& owner = *window.owner;
  if (&owner == thread.block || &owner.cluster() != &thread.block->cluster()) {
    thread.stop(kUnsupported, access.site,
                "uses a pointer that another block got from map_shared_rank, which is outside the "
                "simulator's subset of CUDA");
  }
  const Region& variable = *window.home;
  access.address += variable.base - window.base;
  // A copy is judged by its barrier.
  if (access.agent == 0) owner.cluster().visit(thread, owner, access, variable);
  if (thread.checking()) {
    thread.block->checker().check_visit(thread.rank, access, window, owner.checker());
  }
  for (std::size_t offset = 0; offset < access.bytes; offset += width) {
    thread.record(operation_for(access.intent, Space::kShared), access.site,
                  in_other_block(access.address + offset, owner.rank()), width);
  }
}

/// The running thread, unless this is host code or the thread's own local variable.
Thread* thread_touching(const void* pointer) {
  Thread* thread = running;
  if (thread == nullptr) return nullptr;
  if (thread->fiber.on_stack(reinterpret_cast<std::uintptr_t>(pointer))) return nullptr;
  thread->block->checker().settle_writes();
  thread->values.settle();
  return thread;
}

/// With whatever the program has said about it beforehand.
Access next_access(Thread& thread, const void* pointer, std::size_t bytes, Intent intent,
                   const void* return_address) {
  Access access{reinterpret_cast<std::uintptr_t>(pointer), bytes, intent,
                thread.site(return_address)};
  access.is_volatile = std::exchange(thread.next_is_volatile, false);
  access.use = std::exchange(thread.next_use, Use::kData);
  return access;
}

/// On a GPU many blocks run in the time that one's news takes to reach the next.
void await_delivery(Thread& thread, const Access& access) {
  constexpr std::uint64_t kRoundsBetweenDeliveries = 16;
  const BlockOrder order = settings().order;
  if (order != BlockOrder::kTogether && order != BlockOrder::kCrowded) return;
  const Region* region = memory_map().find(access.address, access.bytes);
  if (region == nullptr || region->space != Space::kGlobal) return;
  while (thread.launch->rounds % kRoundsBetweenDeliveries != 0) poll();
}

/// All that an ordinary access needs in a block that is only run for its values. False for others.
[[gnu::always_inline]] inline bool passes_quickly(const void* pointer, std::size_t bytes,
                                                  Intent intent, const void* return_address,
                                                  bool strong = false) {
  Thread* thread = running;
  if (thread == nullptr) host_touches(pointer, bytes, way_of(intent, strong));
  if (thread == nullptr || thread->observed) return thread == nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (thread->fiber.on_stack(address)) return true;
  if (intent == Intent::kRead && is_free_to_read(*thread, address)) return true;
  const Region* region = memory_map().find(address, bytes);
  if (region == nullptr || region->owner != nullptr || address % bytes != 0) return false;
  thread->last_site = thread->site(return_address);
  if (region->space != Space::kShared &&
      (thread->launch->streams_may_overlap || !region->device_only())) {
    thread->launch->touches.add(*region, address, bytes, way_of(intent, strong));
  }
  if (region->space == Space::kShared) {
    thread->block->uses_shared(*region, thread->last_site);
  } else if (intent == Intent::kRead) {
    thread->launch->footprint.reads(*region);
  } else {
    thread->launch->footprint.writes(*region);
    region->mark(address, bytes);
  }
  ++thread->steps_this_turn;
  return true;
}

void on_scalar(const void* pointer, std::size_t bytes, std::size_t width, Intent intent,
               bool is_volatile, const void* return_address) {
  if (running == nullptr) return host_touches(pointer, bytes, way_of(intent, is_volatile));
  Thread* thread = thread_touching(pointer);
  if (thread == nullptr) return;
  Access access = next_access(*thread, pointer, bytes, intent, return_address);
  access.is_volatile = access.is_volatile || is_volatile;
  if (is_volatile && intent == Intent::kRead) poll();  // it may be watching for another's write
  if (access.is_volatile && intent == Intent::kWrite) await_delivery(*thread, access);
  observe(*thread, access, width);
}

/// A GPU moves a struct in the widest pieces that its type's alignment allows.
void on_range(const void* pointer, std::size_t bytes, std::size_t alignment, Intent intent,
              const void* return_address) {
  if (running == nullptr) return host_touches(pointer, bytes, way_of(intent, false));
  Thread* thread = bytes == 0 ? nullptr : thread_touching(pointer);
  if (thread == nullptr) return;
  const std::size_t width = std::min({alignment, bytes & -bytes, kWidestAccess});
  Access access = next_access(*thread, pointer, bytes, intent, return_address);
  access.may_be_padding = true;
  observe(*thread, access, width);
}

void note_update(Thread& thread, const Access& access, Atomic what) {
  const Region& region = *memory_map().find(access.address, access.bytes);
  if (region.space == Space::kGlobal && what == Atomic::kUpdate) {
    thread.block->note_draw();
    if (is_rehearsal()) thread.launch->rehearsed.before_update(thread, access);
  }
  if (thread.follows_hand_overs()) {
    thread.launch->hand_overs.begin_update(thread, access, region, what);
  }
}

}  // namespace

const Region& region_of(Thread& thread, const Access& access, std::size_t alignment) {
  const Region* region = memory_map().find(access.address, access.bytes);
  if (region == nullptr) region = &grow_shared_or_stop(thread, access);
  if (access.address % alignment != 0) {
    thread.stop(misaligned_access({access.address, alignment, access.intent, access.site}, *region,
                                  thread.name()));
  }
  return *region;
}

void observe(Thread& thread, const Access& access, std::size_t width) {
  if (access.intent == Intent::kRead && is_free_to_read(thread, access.address)) return;
  const Region& region = region_of(thread, access, width);
  if (thread.values.is_on()) thread.values.access(access, width, region);
  if (region.owner != nullptr) return observe_visit(thread, access, region, width);
  if (region.space == Space::kShared) thread.block->uses_shared(region, access.site);
  if (reads(access.intent)) thread.launch->footprint.reads(region);
  if (writes(access.intent)) thread.launch->footprint.writes(region);
  note_touch(*thread.launch, access, region);
  const bool checked = thread.checking() && region.space != Space::kConstant;
  if (checked) thread.block->checker().check(thread.rank, access, region);
  if (!thread.observed && access.ordering.releases) thread.launch->ledger.has_gaps = true;
  if (thread.follows_hand_overs() && access.intent != Intent::kAtomicUpdate) {
    thread.launch->hand_overs.access(thread, access, region);
  }

  if (thread.counts != nullptr) follow_copies(thread, access, region);

  const Operation operation = operation_for(access.intent, region.space);
  for (std::uintptr_t at = access.address; at < access.address + access.bytes; at += width) {
    if (!checked && writes(access.intent)) region.mark(at, width);
    if (operation == Operation::kGlobalLoad && !access.is_volatile && thread.counts != nullptr) {
      count_load(thread, at, width, access.site);
    }
    thread.record(operation, access.site, at, width);
  }
}

void poll() {
  if (running != nullptr) running->wait(State::kPolling);
}

void begin_atomic(const void* address, std::size_t bytes, Atomic what, Ordering ordering) {
  const void* caller = __builtin_return_address(0);
  if (running == nullptr) {
    return host_touches(address, bytes, what == Atomic::kLoad ? kStrongLoad : kStrongStore);
  }
  if (what == Atomic::kUpdate && !ordering.releases &&
      passes_quickly(address, bytes, Intent::kRead, caller, true) &&
      passes_quickly(address, bytes, Intent::kWrite, caller, true)) {
    return;
  }
  Thread* thread = thread_touching(address);
  if (thread == nullptr) return;
  const Intent intent = what == Atomic::kLoad    ? Intent::kAtomicRead
                        : what == Atomic::kStore ? Intent::kAtomicWrite
                                                 : Intent::kAtomicUpdate;
  Access access = next_access(*thread, address, bytes, intent, caller);
  access.ordering = ordering;
  if (what == Atomic::kExchange) access.use = Use::kIgnored;
  const bool loads = what == Atomic::kLoad || thread->launch->hand_overs.only_loads_at(access.site);
  if (!loads && what != Atomic::kCompareAndSwap) await_delivery(*thread, access);
  observe(*thread, access, bytes);
  if (thread->counts != nullptr) follow_atomic(*thread, access.address, bytes, what, access.site);
  if (intent == Intent::kAtomicUpdate) note_update(*thread, access, what);
}

void fence(Ordering ordering) {
  Thread* thread = running;
  if (thread == nullptr) return;
  if (ordering.releases && ordering.scope == Scope::kDevice) thread->launch->touches.note_release();
  if (thread->observed) return thread->block->checker().fence(thread->rank, ordering);
  thread->launch->ledger.has_gaps = true;
}

void bypass_cache(const void* pointer) {
  if (Thread* thread = thread_touching(pointer)) {
    thread->next_is_volatile = true;
    thread->next_use = Use::kWatched;
  }
}

extern "C" void warpladder_sim_next_load(const void* pointer, Use use) {
  if (Thread* thread = thread_touching(pointer)) thread->next_use = use;
}

// The names that Clang's -fsanitize=thread calls.
#define HOOK(name, bytes, width, intent, is_volatile)                             \
  extern "C" void __tsan_##name##bytes(void* address) {                           \
    const void* caller = __builtin_return_address(0);                             \
    if (!(is_volatile) && passes_quickly(address, bytes, intent, caller)) return; \
    on_scalar(address, bytes, width, intent, is_volatile, caller);                \
  }
#define HOOKS_BY_WIDTH(prefix, bytes, width)                     \
  HOOK(prefix##read, bytes, width, Intent::kRead, false)         \
  HOOK(prefix##write, bytes, width, Intent::kWrite, false)       \
  HOOK(prefix##volatile_read, bytes, width, Intent::kRead, true) \
  HOOK(prefix##volatile_write, bytes, width, Intent::kWrite, true)
#define HOOKS(bytes) HOOKS_BY_WIDTH(, bytes, bytes) HOOKS_BY_WIDTH(unaligned_, bytes, 1)
HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)

extern "C" void warpladder_sim_copy(void* to, const void* from, std::size_t bytes,
                                    unsigned to_alignment, unsigned from_alignment) {
  on_range(from, bytes, from_alignment, Intent::kRead, __builtin_return_address(0));
  on_range(to, bytes, to_alignment, Intent::kWrite, __builtin_return_address(0));
  std::memmove(to, from, bytes);
}

extern "C" void warpladder_sim_fill(void* to, unsigned char byte, std::size_t bytes,
                                    unsigned alignment) {
  on_range(to, bytes, alignment, Intent::kWrite, __builtin_return_address(0));
  std::memset(to, byte, bytes);
}

}  // namespace warpladder_sim

using warpladder_sim::Scope;
void __threadfence() { warpladder_sim::fence({Scope::kDevice, true, true}); }
void __threadfence_block() { warpladder_sim::fence({Scope::kBlock, true, true}); }
void __threadfence_system() { __threadfence(); }
