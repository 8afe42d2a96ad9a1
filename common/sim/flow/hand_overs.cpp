#include "flow/hand_overs.hpp"

#include <cstring>

#include "scheduling/block.hpp"

namespace warpladder_sim {
namespace {

std::uint64_t value_at(const Access& access) {
  std::uint64_t value = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::memcpy(&value, reinterpret_cast<const void*>(access.address), std::min(access.bytes, 8UL));
  return value;
}

std::uint32_t number_of_block(const Thread& thread) {
  return static_cast<std::uint32_t>(thread.block->flow().number);
}

void use_shared_flag(Thread& thread, Intent intent) {
  Heard& in_shared = thread.block->hand_overs().in_shared;
  if (reads(intent)) thread.hand_overs.heard.add(in_shared);
  if (writes(intent)) in_shared.add(thread.hand_overs.heard);
}

}  // namespace

void HandOvers::access(Thread& thread, const Access& access, const Region& region) {
  settle();
  const bool is_strong = access.is_volatile || is_atomic(access.intent);
  if (region.space == Space::kShared && is_strong) use_shared_flag(thread, access.intent);
  if (region.space != Space::kGlobal) return;
  if (!is_strong && !thread.hand_overs.polled.empty()) thread.hand_overs.polled.clear();
  if (writes(access.intent)) return write(thread, access, is_strong);
  const bool is_hand_over = read(thread, access);
  if (is_strong) note_poll(thread, access);
  if (!is_strong && !is_hand_over) note_input(thread);
}

void HandOvers::begin_update(Thread& thread, const Access& access, const Region& region,
                             Atomic what) {
  settle();
  if (region.space == Space::kShared) use_shared_flag(thread, access.intent);
  if (region.space == Space::kGlobal) update_ = {&thread, access, what, value_at(access)};
}

/// A ticket or a share of a total hears from nobody: those take turns in any order. But an atomic
/// that never changes anything, such as adding zero, is a way to load. And a swap that is tried
/// again and again, as for a lock, is a wait.
void HandOvers::finish_update() {
  if (!update_) return;
  const auto [thread, access, what, before] = *update_;
  update_.reset();
  const std::uint64_t site = access.site.key();
  const bool changes = value_at(access) != before;
  has_changed_[site] |= changes;
  const bool only_loads = only_loads_at(access.site);
  const bool has_waited = thread->hand_overs.polled.count({access.address, site}) != 0;
  if (only_loads || has_waited) read(*thread, access);
  if (changes) {
    thread->hand_overs.polled.erase({access.address, site});
    write(*thread, access, true);
  } else if (only_loads || what != Atomic::kUpdate) {
    note_poll(*thread, access);
  }
}

HandOvers::Word* HandOvers::find(std::uintptr_t address, std::size_t bytes) {
  const auto flag = bytes < 4 ? narrow_flags_.find(address) : narrow_flags_.end();
  return flag == narrow_flags_.end() ? words_.find(address) : &flag->second;
}

/// True if it is a hand-over.
bool HandOvers::read(Thread& thread, const Access& access) {
  bool is_hand_over = false;
  for (std::size_t done = 0; done < access.bytes; done += 4) {
    Word* word = find(access.address + done, access.bytes);
    if (word == nullptr || word->block == 0 || word->block == number_of_block(thread)) continue;
    is_hand_over = true;
    link(thread, word->depth, access.site);
    auto& read = thread.block->hand_overs().read;
    if (read.emplace(access.address + done, thread.hand_overs.tiles).second) {
      most_readers.raise_to(++word->readers, access.site);
    }
  }
  return is_hand_over;
}

void HandOvers::link(Thread& thread, std::uint32_t depth_of_sender, Site site) {
  ThreadHandOvers& own = thread.hand_overs;
  BlockHandOvers& block = thread.block->hand_overs();
  own.heard.add({depth_of_sender + 1, block.signals + 1});
  own.has_linked = true;
  depth.raise_to(own.heard.depth, site);
  const bool has_signalled = std::exchange(own.signals_at_last_link, block.signals) < block.signals;
  const bool is_new_tile = std::exchange(own.has_new_input, false) && has_signalled;
  if (own.tiles > 0 && !is_new_tile) return;
  if (++own.tiles <= block.tiles) return;
  block.tiles = own.tiles;
  count.raise_to(count.value + 1, site);
}

void HandOvers::write(Thread& thread, const Access& access, bool is_signal) {
  Word written{number_of_block(thread), thread.hand_overs.heard.depth, 0};
  for (std::size_t done = 0; done < access.bytes; done += 4) {
    Word& word = words_[access.address + done];
    // An update passes on what those before it had heard.
    const bool updates = access.intent == Intent::kAtomicUpdate;
    word = {written.block, std::max(written.depth, updates ? word.depth : 0), 0};
  }
  if (!is_signal) return;
  if (access.bytes < 4) narrow_flags_[access.address] = written;
  BlockHandOvers& block = thread.block->hand_overs();
  ++block.signals;
  const std::uint64_t loads = std::exchange(block.loads_before_signal, 0);
  loads_in_chain.raise_to(loads_in_chain.value + loads, access.site);
}

void HandOvers::note_poll(Thread& thread, const Access& access) {
  const bool is_first = thread.hand_overs.polled.emplace(access.address, access.site.key()).second;
  if (!is_first) waits.raise_to(waits.value + 1, access.site);
}

void HandOvers::note_input(Thread& thread) {
  BlockHandOvers& block = thread.block->hand_overs();
  thread.hand_overs.has_new_input = block.has_loaded = true;
  if (thread.hand_overs.heard.before_signal > block.signals) ++block.loads_before_signal;
}

void HandOvers::arrive_at_grid(const Thread& thread) {
  depth_at_grid_ = std::max(depth_at_grid_, thread.hand_overs.heard.depth);
}

void HandOvers::pass_grid(Thread& thread) {
  if (volume(thread.launch->request.shape.grid) == 1) return;
  link(thread, depth_at_grid_, thread.last_site);
  waits.raise_to(waits.value + 1, thread.last_site);
}

}  // namespace warpladder_sim
