#include "checking/checker.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace warpladder_sim {
namespace {

Kind kind_of(const Access& access, const History& history) {
  const bool narrow = access.ordering.scope == Scope::kBlock;
  if (access.intent == Intent::kAtomicRead) return narrow ? Kind::kBlockRead : Kind::kStrongRead;
  if (is_atomic(access.intent)) return narrow ? Kind::kBlockWrite : Kind::kAtomicWrite;
  if (access.intent == Intent::kWrite) {
    return access.is_volatile ? Kind::kVolatileWrite : Kind::kPlainWrite;
  }
  if (access.use == Use::kGuess) return Kind::kStrongRead;
  if (!access.is_volatile) return Kind::kPlainRead;
  if (access.use == Use::kWatched || history.watched()) return Kind::kStrongRead;
  return access.use == Use::kCompared ? Kind::kComparedRead : Kind::kPlainRead;
}

bool made_by_same_thread(const History& history, unsigned kinds, const Touch& touch) {
  bool found = false;
  history.search(kinds, [&](const Touch& other) {
    return found = other.block == touch.block && other.warp == touch.warp &&
                   (other.lanes & touch.lanes) != 0;
  });
  return found;
}

}  // namespace

void Checker::start_block(uint3 index) {
  clocks_.start_block(static_cast<std::uint32_t>(ledger_.blocks.size()));
  ledger_.blocks.push_back({index});
  started_ = barrier_ = clocks_.now(0).time;
  if (!shadows_.empty()) shadows_.clear();
  if (!agents_.empty()) agents_.clear();
}

std::uint32_t Checker::agent(std::uintptr_t key) {
  const auto [entry, is_new] = agents_.try_emplace(key, ledger_.blocks.size());
  if (is_new) {
    BlockRecord added{record().index};
    added.served = clocks_.now(0).block;
    ledger_.blocks.push_back(added);
  }
  return entry->second;
}

void Checker::end_block() {
  record().finished = true;
  for (const auto& [history, time] : grown_) {
    if (time < record().released) continue;
    history->thin_out([&](const Touch& touch) { return ledger_.out_of_reach(touch); });
  }
  grown_.clear();
}

void Checker::sync_block() {
  if (!ledger_.in_clusters) unwritten_shared_.report(ledger_.findings);
  clocks_.sync_block();
  barrier_ = clocks_.now(0).time;
  if (!flags_.empty()) flags_.clear();
}

Checker::SharedWord& Checker::shared_word(std::uintptr_t address) {
  SharedWord& word = shared_[address];
  const std::uint32_t since = ledger_.in_clusters ? started_ : barrier_;
  if (word.barrier != since) {
    if (word.barrier < started_) word.written = 0;
    word.history.clear(word.barrier >= started_);
    word.barrier = since;
  }
  return word;
}

void Checker::check(unsigned thread, const Access& access, const Target& target) {
  const bool strong = access.is_volatile || is_atomic(access.intent);
  if (target.region.space != Space::kShared || ledger_.in_clusters) clocks_.touches_global(thread);
  if (strong && reads(access.intent)) receive(thread, access, target);
  const std::uintptr_t end = access.address + access.bytes;
  for (std::uintptr_t at = access.address; at < end; at += kWordBytes - at % kWordBytes) {
    const std::size_t length = std::min(end - at, kWordBytes - at % kWordBytes);
    const auto bytes = static_cast<std::uint8_t>(((1U << length) - 1) << at % kWordBytes);
    check_word(thread, access, target, at, bytes);
  }
  if (strong && writes(access.intent)) send(thread, access, target);
}

void Checker::check_word(unsigned thread, const Access& access, const Target& target,
                         std::uintptr_t address, std::uint8_t bytes) {
  const Region& region = target.region;
  SharedWord* shared =
      region.space == Space::kShared ? &target.owner.shared_word(address) : nullptr;
  History& history = shared != nullptr ? shared->history : ledger_.words[address];
  const Moment now = clocks_.now(thread);
  const bool is_copy = access.agent != 0;
  const bool refills = is_copy && (shared == nullptr || (shared->written & bytes) != 0);

  if (reads(access.intent) && access.use != Use::kIgnored && !region.incomplete) {
    // Padding follows a member, so the start of a struct is never padding.
    const unsigned needed = !access.may_be_padding      ? bytes
                            : address == access.address ? bytes & -bytes
                                                        : 0;
    if ((needed & ~(shared != nullptr ? shared->written : region.written_in_word(address))) != 0) {
      (shared != nullptr ? unwritten_shared_ : ledger_.unwritten)
          .add({access.site, access.intent, ledger_.name(now), &region, address,
                static_cast<std::size_t>(__builtin_popcount(bytes)), &history});
    }
  }
  if (writes(access.intent) && shared != nullptr) shared->written |= bytes;
  if (writes(access.intent) && shared == nullptr) region.mark_in_word(address, bytes);
  if (access.is_volatile && access.use == Use::kWatched) history.mark_watched();

  Touch touch{access.site,
              is_copy ? access.agent : now.block,
              now.time,
              1U << thread % kLanes,
              static_cast<std::uint8_t>(thread / kLanes),
              bytes,
              kind_of(access, history),
              access.use == Use::kPlainWait,
              false,
              is_copy,
              refills};
  touch.updates = shared == nullptr && access.intent == Intent::kWrite &&
                  made_by_same_thread(history, bit(Kind::kPlainRead), touch);
  if (shared == nullptr && touch.kind != Kind::kPlainRead && touch.kind != Kind::kPlainWrite &&
      !touch.updates) {
    record().used_flags = true;
  }
  find_race(access, touch, history, target, address);

  const Touch* oldest = history.oldest();
  if (shared == nullptr && oldest == nullptr) ledger_.reached_new_word = true;
  if (shared == nullptr && oldest != nullptr && oldest->kind == Kind::kPlainRead &&
      touch.kind == Kind::kPlainRead && (bytes & ~oldest->bytes) == 0 && !history.raced() &&
      ledger_.out_of_reach(*oldest)) {
    return;
  }
  if (history.add(touch, barrier_) && shared == nullptr) grown_.emplace_back(&history, now.time);
}

void Checker::find_race(const Access& access, const Touch& touch, History& history,
                        const Target& target, std::uintptr_t address) {
  const Region& region = target.region;
  const unsigned thread = touch.moment().thread;
  const bool volatile_load = access.is_volatile && access.intent == Intent::kRead;
  const bool one_block = region.space == Space::kShared && !ledger_.in_clusters;

  bool raced = false;
  std::optional<bool> observed;
  history.search(conflicting_kinds(touch.kind, one_block), [&](const Touch& other) {
    if ((other.bytes & touch.bytes) == 0) return false;
    if ((conflicting_kinds(touch.kind, other.block == touch.block) & bit(other.kind)) == 0)
      return false;
    for (std::uint32_t lanes = other.lanes; lanes != 0; lanes &= lanes - 1) {
      if (clocks_.ordered(other.moment(lanes), thread)) continue;
      const bool heard = clocks_.heard_of(other.moment(lanes), thread);
      if (heard && volatile_load) continue;  // no cache can answer it, and no compiler moves it

      if (other.kind > Kind::kPlainWrite) {
        if (!observed) observed = has_observed(history, touch);
        if (*observed) return false;
      }

      Race race{other, touch, &region, address, heard};
      race.earlier.lanes = lanes & -lanes;
      race.follows_start = other.is_copy && clocks_.ordered(ledger_.start_of(race.earlier), thread);
      if (touch.updates && !is_write(other.kind)) {  // two volatile stores are no race themselves
        race.earlier.updates =
            made_by_same_thread(history, bit(Kind::kVolatileWrite), race.earlier);
      }
      if (!reads(access.intent) && is_write(other.kind)) {
        const char* word = target.bytes + (address / kWordBytes * kWordBytes - region.base);
        Overwrite& overwrite = overwrites_.emplace_back(Overwrite{race, &history, word, {}});
        std::memcpy(overwrite.before.data(), word, kWordBytes);
        return history.raced();  // a read may still race with it
      }
      report_race(race, ledger_);
      return raced = true;
    }
    return false;
  });
  if (raced) history.mark_raced();
}

/// Whoever has read a flag comes after those who set it, as far as the flag itself goes. So the
/// last to count itself in may clear the counter with a plain store.
bool Checker::has_observed(const History& history, const Touch& touch) const {
  const bool resets = touch.kind == Kind::kPlainWrite;
  if (!resets && touch.kind != Kind::kPlainRead) return false;
  bool found = false;
  history.search(
      bit(Kind::kStrongRead) | (resets ? bit(Kind::kAtomicWrite) : 0), [&](const Touch& read) {
        for (std::uint32_t lanes = read.lanes; lanes != 0 && !found; lanes &= lanes - 1) {
          found = clocks_.ordered(read.moment(lanes), touch.moment().thread);
        }
        return found;
      });
  return found;
}

void Checker::compare_overwrites() {
  for (const auto& [race, history, now, before] : overwrites_) {
    const unsigned common = race.earlier.bytes & race.later.bytes;
    for (unsigned byte = 0; byte < kWordBytes; ++byte) {
      if ((common >> byte & 1) == 0 || now[byte] == before[byte]) continue;
      history->mark_raced();
      report_race(race, ledger_);
      break;
    }
  }
  overwrites_.clear();
}

void Checker::note_release(unsigned thread, Scope scope) {
  const std::uint32_t time = clocks_.now(thread).time;
  if (scope == Scope::kBlock) {
    record().block_fence = time;
  } else {
    if (record().released != 0 && record().releaser != thread) record().many_released = true;
    record().barrier_before_release = barrier_;
    record().released = time;
    record().releaser = thread;
  }
}

void Checker::fence(unsigned thread, Ordering ordering) {
  if (ordering.acquires) clocks_.acquire_fence(thread, ordering.scope);
  if (!ordering.releases) return;
  clocks_.release_fence(thread, ordering.scope);
  note_release(thread, ordering.scope);
}

Knowledge Checker::release(unsigned thread) {
  Knowledge past = clocks_.send(thread, true).in_device;
  note_release(thread, Scope::kDevice);
  return past;
}

/// Its key in the ledger, or 0 if no other block can hear of the access.
std::uintptr_t Checker::flag_between_blocks(const Access& access, const Target& target) const {
  if (access.ordering.scope == Scope::kBlock) return 0;
  if (target.region.space != Space::kShared) return access.address;
  const std::uintptr_t block = target.owner.clocks_.now(0).block;
  return ledger_.in_clusters ? ~(block << 32 | access.address) : 0;
}

void Checker::receive(unsigned thread, const Access& access, const Target& target) {
  Message message;
  if (const auto flag = flags_.find(access.address);
      flag != flags_.end() && &target.owner == this) {
    message.in_block = flag->second;
  }
  if (const std::uintptr_t key = flag_between_blocks(access, target); key != 0) {
    const auto flag = ledger_.flags.find(key);
    if (flag != ledger_.flags.end()) message.in_device = flag->second.carried;
  }
  clocks_.receive(thread, message, access.ordering.acquires);
}

void Checker::send(unsigned thread, const Access& access, const Target& target) {
  const Message message = clocks_.send(thread, access.ordering.releases);
  if (access.ordering.releases) note_release(thread, access.ordering.scope);
  if (!message.in_block.empty() && &target.owner == this)
    flags_[access.address].add(message.in_block);
  const std::uintptr_t key = flag_between_blocks(access, target);
  if (key == 0 || (message.in_device.empty() && ledger_.flags.count(key) == 0)) return;

  // An update passes on what the location carried. A store does so only for its own thread.
  Flag& flag = ledger_.flags[key];
  const Moment now = clocks_.now(thread);
  const bool same_writer = flag.writer.block == now.block && flag.writer.thread == thread;
  if (access.intent != Intent::kAtomicUpdate && !same_writer) flag.carried = {};
  flag.carried.add(message.in_device);
  flag.writer = now;
}

}  // namespace warpladder_sim
