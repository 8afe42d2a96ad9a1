#include "checking/race_report.hpp"

namespace warpladder_sim {
namespace {

/// Of several races on one line, the one with the highest rank is kept.
struct Cause {
  Cause(int rank, const char* ending, const char* cure)
      : ending(ending),
        in_shared{"shared_race", cudaErrorLaunchFailure, cure, rank},
        in_global{"global_race", cudaErrorLaunchFailure, cure, rank} {}

  const char* ending;
  Fault in_shared;
  Fault in_global;
};

const Cause& cause_of(const Race& race, const Ledger& ledger) {
  static const Cause kInWarp{
      0, ", with no __syncwarp between them",
      "Put a __syncwarp() or __syncthreads() between the two accesses, or use a shuffle. Lanes "
      "need not run in step, and volatile does not order them."};
  static const Cause kBetweenWarps{
      1, ", with no __syncthreads between them",
      "Put a __syncthreads() between the two accesses, where every thread reaches it. If many "
      "threads must update one value, use an atomic."};
  static const Cause kBetweenBlocks{
      2, ", and nothing orders the two",
      "Blocks run in any order, and __syncthreads() does not reach between them. Write to a "
      "second array, give each block its own elements, or split the kernel into two launches."};
  static const Cause kInCluster{
      3, ", with no cluster.sync() between them",
      "Put a cluster.sync() between the two accesses, where every thread reaches it. "
      "__syncthreads() orders the threads of one block only."};
  static const Cause kNoRelease{
      3, ", and no fence orders the two",
      "A flag or a counter can arrive ahead of the data that it announces. Write the data, call "
      "__threadfence(), and only then set the flag with an atomic or a volatile store. The reader "
      "sees the flag, calls __threadfence(), and then reads."};
  static const Cause kOthersFence{
      4, ", and the fence in that block was another thread's",
      "A fence orders the accesses of its own thread, and those that a barrier has put before "
      "them. Put a __syncthreads() between the block's writes and the __threadfence()."};
  static const Cause kNarrowScope{
      4, ", and what should order the two reaches one block only",
      "Between blocks, use __threadfence() and atomics with no _block in their names, or "
      "cuda::thread_scope_device."};
  static const Cause kNoAcquire{
      4, ". A flag orders the two, but no fence follows the read of that flag",
      "Call __threadfence() between reading the flag or taking the lock and touching the data, or "
      "read the flag with cuda::memory_order_acquire."};
  static const Cause kLostUpdate{
      5, ". Each has read it first, so one update overwrites the other",
      "Use atomicAdd or another atomic, or give each thread its own element and combine them "
      "afterwards."};
  static const Cause kPlainWait{
      6,
      ". The read is a wait on a plain load: nvcc loads the value once, and compiles the wait into "
      "an endless loop",
      "Read and write the flag through a volatile pointer, or with cuda::atomic_ref."};

  const Touch& earlier = race.earlier;
  const Touch& later = race.later;
  if (earlier.waits || later.waits) return kPlainWait;
  if (race.heard) return kNoAcquire;
  if (earlier.block == later.block) {
    const bool lost = earlier.updates && later.updates && race.region->space != Space::kShared;
    return lost ? kLostUpdate : earlier.warp == later.warp ? kInWarp : kBetweenWarps;
  }

  const BlockRecord& sender = ledger.blocks[earlier.block];
  const bool flagged = sender.used_flags && ledger.blocks[later.block].used_flags;
  const unsigned narrow = bit(Kind::kBlockRead) | bit(Kind::kBlockWrite);
  if (((bit(earlier.kind) | bit(later.kind)) & narrow) != 0) return kNarrowScope;
  if (race.region->space == Space::kShared) return kInCluster;
  if (!flagged) return earlier.updates && later.updates ? kLostUpdate : kBetweenBlocks;
  const bool fenced_later = sender.released > earlier.time;
  if (!fenced_later && sender.block_fence > earlier.time) return kNarrowScope;
  const bool others_fence = sender.released != 0 && sender.releaser != earlier.moment().thread &&
                            (fenced_later || !sender.many_released);
  return others_fence && sender.barrier_before_release <= earlier.time ? kOthersFence : kNoRelease;
}

const Fault kReadBeforeWait{
    "read_before_wait", cudaErrorLaunchFailure,
    "Wait for the copy first: on its barrier, for the phase that counts it, or on its pipeline or "
    "group. __syncthreads() does not wait for copies, but it passes on one thread's wait to the "
    "others."};

const Cause& cause_with_copy(const Touch& copy) {
  static const Cause kRefill{
      7, ", and nothing orders the two",
      "Before a copy refills memory, every thread must have finished with the old contents: put a "
      "__syncthreads() between their last access and the copy. Whoever wants the new contents "
      "must wait for the copy."};
  static const Cause kSource{
      7, ", and nothing orders the two",
      "Put a __syncthreads() between the writes that fill a copy's source and the copy. Wait for "
      "the copy before anything writes there again."};
  return is_write(copy.kind) ? kRefill : kSource;
}

/// Otherwise the thread may have meant the bytes that the copy replaces.
bool wants_copied_bytes(const Race& race) {
  if (race.earlier.is_copy && is_write(race.earlier.kind)) {
    return race.follows_start || !race.earlier.refills;
  }
  return race.later.is_copy && is_write(race.later.kind) && !race.later.refills;
}

const char* verb(Kind kind) {
  if (kind == Kind::kAtomicWrite || kind == Kind::kBlockWrite) return "updates";
  return is_write(kind) ? "writes" : "reads";
}

Witness witness(const Race& race, const Touch& touch, const Ledger& ledger) {
  const std::uintptr_t first = race.address / kWordBytes * kWordBytes + __builtin_ctz(touch.bytes);
  const Access access{first, static_cast<std::size_t>(__builtin_popcount(touch.bytes)),
                      Intent::kRead, touch.site};
  Witness seen = witness(access, *race.region, ledger.name(touch.moment()));
  seen.verb = verb(touch.kind);
  return seen;
}

/// The line named is that of the access which is no copy, if there is one.
void report_race_with_copy(const Race& race, Ledger& ledger) {
  const Touch& copy = race.earlier.is_copy ? race.earlier : race.later;
  const Touch& access = race.earlier.is_copy ? race.later : race.earlier;
  if (!ledger.findings.is_new(kReadBeforeWait, access.site, copy.site)) return;
  const ThreadName one = ledger.name(access.moment());
  const ThreadName starter = ledger.name(copy.moment());
  const std::string action = (access.is_copy ? "a copy by " : "") + name_in_grid(one) + " " +
                             verb(access.kind) + " " + race.region->describe_byte(race.address);
  const std::string rival = "the asynchronous copy that " + name_in_grid(starter) + " starts at " +
                            name_line(copy.site, access.site);
  const Cause& cause = cause_with_copy(copy);
  const Fault& fault = race.region->space == Space::kShared ? cause.in_shared : cause.in_global;
  const bool is_early = wants_copied_bytes(race);
  ledger.findings.add({is_early ? &kReadBeforeWait : &fault,
                       locate(access.site),
                       is_early ? action + ", but has not waited for " + rival
                                : "race: " + action + ", and " + rival + " " + verb(copy.kind) +
                                      " it" + cause.ending,
                       {one, starter},
                       locate(copy.site),
                       {witness(race, access, ledger), witness(race, copy, ledger)}});
}

}  // namespace

void report_race(const Race& race, Ledger& ledger) {
  const bool in_one_block =
      ledger.start_of(race.earlier).block == ledger.start_of(race.later).block;
  if (ledger.has_gaps && !in_one_block) return;
  if (race.earlier.is_copy || race.later.is_copy) return report_race_with_copy(race, ledger);
  // The line named is the reader's, whichever of the two happened to run first.
  const bool swap = !is_write(race.earlier.kind);
  const Touch& first = swap ? race.earlier : race.later;
  const Touch& second = swap ? race.later : race.earlier;
  const Cause& cause = cause_of(race, ledger);
  const Fault& fault = race.region->space == Space::kShared ? cause.in_shared : cause.in_global;
  if (!ledger.findings.is_new(fault, first.site, second.site)) return;

  const ThreadName one = ledger.name(first.moment());
  const ThreadName other = ledger.name(second.moment());
  const std::string rival =
      first.block != second.block
          ? name_in_grid(other)
          : name_thread(other) +
                (first.warp == second.warp ? " of the same warp" : " of another warp");
  ledger.findings.add({&fault,
                       locate(first.site),
                       "race: " + name_in_grid(one) + " " + verb(first.kind) + " " +
                           race.region->describe_byte(race.address) + ", and " + rival + " " +
                           verb(second.kind) + " it at " + name_line(second.site, first.site) +
                           cause.ending,
                       {one, other},
                       locate(second.site),
                       {witness(race, first, ledger), witness(race, second, ledger)}});
}

}  // namespace warpladder_sim
