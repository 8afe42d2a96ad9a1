// The copies that a kernel can start. Each moves its data at once, but as the work of an agent,
// which only a wait orders before anything else.
#include <cstring>
#include <string>

#include "copies/barrier_calls.hpp"
#include "hooks/memory.hpp"

namespace warpladder_sim {
namespace {

constexpr std::size_t kBulkPiece = 16;

const Fault kMisalignedCopy{
    "misaligned_access", cudaErrorMisalignedAddress,
    "A bulk copy's two addresses and its size must be multiples of 16 bytes. Declare the shared "
    "array with alignas(16), and move a ragged start or end with ordinary loads and stores."};
const Fault kWrongSpace{"out_of_bounds", cudaErrorIllegalAddress,
                        "The destination comes first, and then the source. A copy into shared "
                        "memory needs a barrier in the same block as its destination."};

struct Copy {
  Thread& thread;
  Site site;
  std::uint32_t reader;  ///< agents
  std::uint32_t writer;

  void touch(std::uintptr_t address, std::size_t bytes, Intent intent) const {
    if (thread.fiber.on_stack(address)) return;
    Access access{address, bytes, intent, site};
    access.may_be_padding = true;
    access.agent = intent == Intent::kRead ? reader : writer;
    observe(thread, access, bytes & -bytes);
  }

  void move(void* to, const void* from, std::size_t bytes, std::size_t zeros = 0) const {
    const auto target = reinterpret_cast<std::uintptr_t>(to);
    const auto source = reinterpret_cast<std::uintptr_t>(from);
    const std::size_t read = bytes - zeros;
    if (read > 0) touch(source, read, Intent::kRead);
    touch(target, bytes, Intent::kWrite);
    if (thread.counts != nullptr) {
      if (zeros > 0) store_tag(thread, target, bytes, {});
      if (read > 0) store_tag(thread, target, read, load_tag(thread, source, read));
      if (__isGlobal(from) != 0) thread.launch->flow.bytes_copied_in += read;
    }
    if (thread.observed) {
      if (zeros > 0) store_shadow(thread, target, bytes, {}, site);
      if (read > 0) copy_shadows(thread, target, source, read, site);
    }
    if (read > 0) std::memmove(to, from, read);
    std::memset(static_cast<char*>(to) + read, 0, zeros);
    thread.block->checker().settle_writes();
    thread.values.settle();
  }

  /// Gives the region that holds one whole side of a bulk copy.
  const Region& check_side(const void* pointer, std::size_t bytes, Intent intent) const {
    const Access access{reinterpret_cast<std::uintptr_t>(pointer), bytes, intent, site};
    const Region& region = region_of(thread, access, 1);
    if (access.address % kBulkPiece == 0 && bytes % kBulkPiece == 0) return region;
    thread.stop({&kMisalignedCopy,
                 locate(site),
                 who_does(access, thread.name()) + " at " + region.describe_byte(access.address) +
                     " in a bulk copy, whose " + (bytes % kBulkPiece == 0 ? "address" : "size") +
                     " is not a multiple of 16",
                 {thread.name()},
                 std::nullopt,
                 {witness(access, region, thread.name())}});
  }

  void move_in_bulk(void* to, const void* from, std::size_t bytes) const {
    Log& log = thread.log;
    const std::size_t events = log.events.size();
    const std::size_t values = log.values.size();
    for (std::size_t done = 0; done < bytes; done += kBulkPiece) {
      move(static_cast<char*>(to) + done, static_cast<const char*>(from) + done, kBulkPiece);
    }
    if (thread.counts != nullptr) log.fold_into_bulk_copy(events, values);
    thread.record(Operation::kBulkCopy, site);
  }

  void send_to(const FoundBarrier& found, std::size_t bytes) const {
    found.owner.mbarriers().send(found.barrier, bytes,
                                 Knowledge::of_block(writer, thread.block->checker().tick()));
  }
};

Copy copy_counted_by(Thread& thread, Site site, const FoundBarrier& found) {
  const std::uint32_t agent =
      thread.block->checker().agent(reinterpret_cast<std::uintptr_t>(&found.barrier));
  return {thread, site, agent, agent};
}

void check_beside_barrier(const Copy& copy, const Region& target, const FoundBarrier& found) {
  const Block* owner = target.owner != nullptr ? target.owner : copy.thread.block;
  if (target.space == Space::kShared && owner == &found.owner) return;
  copy.thread.stop(kWrongSpace, copy.site,
                   "copies to " + target.describe() +
                       ", which is not in the shared memory that holds the copy's barrier");
}

void await_agent(Thread& thread, Agent agent, std::uint32_t end) {
  Checker& checker = thread.block->checker();
  if (end > 0) {
    checker.acquire(thread.rank, Knowledge::of_thread({checker.agent(agent), thread.rank, end}));
  }
}

}  // namespace

void copy_async(void* to, const void* from, std::size_t bytes, std::size_t zeros) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  if (bytes == 0 || bytes > kBulkPiece || (bytes & (bytes - 1)) != 0 || zeros > bytes) {
    thread.stop(kAssertion, site,
                "asks for an asynchronous copy of " + std::to_string(bytes) + " bytes with " +
                    std::to_string(zeros) + " zeros, but one piece has 4, 8 or 16 bytes in all");
  }
  Checker& checker = thread.block->checker();
  const std::uint32_t agent = checker.agent(kPieces);
  Copy{thread, site, agent, agent}.move(to, from, bytes, zeros);
  thread.copies.pieces.add(checker.tick());
}

void commit_copies() { device_thread("A commit of copies").copies.pieces.commit(); }

void wait_for_copies(std::size_t newest) {
  Thread& thread = device_thread("A wait for copies");
  await_agent(thread, kPieces, thread.copies.pieces.end_of_all_but(newest));
}

void bulk_load(void* to, const void* from, std::size_t bytes, void* barrier) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  const FoundBarrier found = use_barrier(thread, barrier, site);
  if (bytes == 0) return;
  const Copy copy = copy_counted_by(thread, site, found);
  copy.check_side(from, bytes, Intent::kRead);
  check_beside_barrier(copy, copy.check_side(to, bytes, Intent::kWrite), found);
  copy.move_in_bulk(to, from, bytes);
  copy.send_to(found, bytes);
}

void bulk_store(void* to, const void* from, std::size_t bytes) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  if (bytes == 0) return;
  Checker& checker = thread.block->checker();
  const Copy copy{thread, site, checker.agent(kBulkReads), checker.agent(kBulkWrites)};
  if (copy.check_side(from, bytes, Intent::kRead).space != Space::kShared ||
      copy.check_side(to, bytes, Intent::kWrite).space != Space::kGlobal) {
    thread.stop(kWrongSpace, site, "starts a bulk store that is not from shared to global memory");
  }
  copy.move_in_bulk(to, from, bytes);
  thread.copies.bulk_stores.add(checker.tick());
}

void commit_bulk_stores() { device_thread("A commit of copies").copies.bulk_stores.commit(); }

void wait_for_bulk_stores(std::size_t newest, bool only_until_read) {
  Thread& thread = device_thread("A wait for copies");
  const std::uint32_t end = thread.copies.bulk_stores.end_of_all_but(newest);
  await_agent(thread, kBulkReads, end);
  if (!only_until_read) await_agent(thread, kBulkWrites, end);
}

void store_async(void* to, const void* value, std::size_t bytes, void* barrier) {
  Site site;
  Thread& thread = thread_calling(site, __builtin_return_address(0));
  const FoundBarrier found = use_barrier(thread, barrier, site);
  const Copy copy = copy_counted_by(thread, site, found);
  const Access access{reinterpret_cast<std::uintptr_t>(to), bytes, Intent::kWrite, site};
  check_beside_barrier(copy, region_of(thread, access, bytes), found);
  copy.move(to, value, bytes);
  found.barrier.heard.add({thread.hand_overs.heard.depth, 0});
  copy.send_to(found, bytes);
}

}  // namespace warpladder_sim
