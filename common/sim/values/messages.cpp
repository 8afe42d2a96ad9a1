#include "values/messages.hpp"

#include <algorithm>
#include <iterator>

namespace warpladder_sim {
namespace {

// Most plain stores are results, which nobody reads. They must leave room for the flags.
constexpr std::size_t kMostPlainStores = 200'000;
constexpr std::size_t kMostLogged = 400'000;
constexpr unsigned kLooksInASpin = 4;

struct Word {
  std::set<BlockKey> writers;
  bool is_read = false;  ///< by a block that is not its only writer
};

using Words = std::unordered_map<std::uintptr_t, Word>;

bool watches(const BlockMessage& one) { return one.is_signal && !one.is_store; }

/// An atomic that sometimes changes its word, such as a minimum, is no way to watch it.
std::vector<BlockMessage> without_idle_updates(const std::vector<BlockMessage>& log) {
  std::set<std::uint64_t> storing;
  for (const BlockMessage& one : log) {
    if (one.is_store) storing.insert(one.site.key());
  }
  std::vector<BlockMessage> rest;
  std::copy_if(log.begin(), log.end(), std::back_inserter(rest), [&](const BlockMessage& one) {
    return one.is_store || storing.count(one.site.key()) == 0;
  });
  return rest;
}

/// A word that several blocks write is a common result, and no tile's state, unless one waits on
/// it.
Words words_in(const std::vector<BlockMessage>& log, const std::set<std::uintptr_t>& spun_on) {
  Words words;
  std::set<std::uintptr_t> common;
  for (const BlockMessage& one : log) {
    if (one.is_store) words[one.address].writers.insert(one.sender.which_block());
  }
  for (const BlockMessage& one : log) {
    const auto word = words.find(one.address);
    if (one.is_store || word == words.end()) continue;
    const std::set<BlockKey>& writers = word->second.writers;
    if (writers.size() > 1) {
      word->second.is_read = spun_on.count(one.address) != 0;
    } else if (writers.count(one.sender.which_block()) == 0) {
      word->second.is_read = true;
    } else {
      common.insert(one.address);  // a tile does not look for its own state
    }
  }
  for (const std::uintptr_t address : common) words[address].is_read = false;
  return words;
}

/// Not where all blocks store and only the last one reads, nor where a few store for all to read.
bool is_a_chain(const std::vector<BlockMessage>& messages, bool launch_was_stopped) {
  std::set<BlockKey> all;
  std::set<BlockKey> storing;
  std::set<BlockKey> watching;
  for (const BlockMessage& one : messages) {
    all.insert(one.sender.which_block());
    if (one.is_store) storing.insert(one.sender.which_block());
    if (watches(one)) watching.insert(one.sender.which_block());
  }
  if (all.size() <= 2) return !watching.empty();
  return watching.size() > 1 && (2 * storing.size() >= all.size() || launch_was_stopped);
}

/// For each site whose stores are read by other blocks, the first thread that makes such a store.
std::map<std::uint64_t, unsigned> publishers(const std::vector<BlockMessage>& log,
                                             const Words& words) {
  std::map<std::uint64_t, unsigned> ranks;
  for (const BlockMessage& one : log) {
    if (!one.is_store || !words.at(one.address).is_read) continue;
    unsigned& rank = ranks.try_emplace(one.site.key(), one.sender.rank).first->second;
    rank = std::min(rank, one.sender.rank);
  }
  return ranks;
}

/// For each such site, one store of that thread in each block between two barriers. It is one that
/// is read, if any is.
std::set<const BlockMessage*> published(const std::vector<BlockMessage>& log, const Words& words) {
  const std::map<std::uint64_t, unsigned> ranks = publishers(log, words);
  std::map<std::pair<std::uint64_t, Stretch>, const BlockMessage*> chosen;
  for (const BlockMessage& one : log) {
    const auto rank = ranks.find(one.site.key());
    if (!one.is_store || rank == ranks.end() || rank->second != one.sender.rank) continue;
    const BlockMessage*& first = chosen[{one.site.key(), one.sender.stretch()}];
    if (first == nullptr || (!words.at(first->address).is_read && words.at(one.address).is_read)) {
      first = &one;
    }
  }
  // A loop may store to the same word again, and each of its states counts.
  std::set<const BlockMessage*> stores;
  for (const BlockMessage& one : log) {
    const auto first = chosen.find({one.site.key(), one.sender.stretch()});
    if (one.is_store && first != chosen.end() && first->second->address == one.address) {
      stores.insert(&one);
    }
  }
  return stores;
}

}  // namespace

void Messages::add(BlockMessage message) {
  if (log_.size() == kMostLogged) return;
  if (message.is_store) {
    if (!message.is_signal && ++plain_stores_ > kMostPlainStores) return;
    last_writer_.insert_or_assign(message.address, message.sender);
  } else {
    const auto writer = last_writer_.find(message.address);
    const bool is_written = writer != last_writer_.end();
    const bool is_own = is_written && writer->second.which_block() == message.sender.which_block();
    if (is_own || (!is_written && !message.is_signal)) return;
    // A wait is logged once, however often it looks.
    Sight& seen = last_seen_[{message.address, message.sender.stretch()}];
    if (seen.looks > 0 && seen.bytes == message.bytes) {
      const bool is_again = message.is_signal && seen.rank == message.sender.rank;
      if (is_again && ++seen.looks == kLooksInASpin) spun_on_.insert(message.address);
      return;
    }
    seen = {message.bytes, message.sender.rank, 1};
  }
  message.moment = moment() + 1;
  log_.push_back(message);
}

std::vector<BlockMessage> Messages::exchanged(bool launch_was_stopped) const {
  if (std::none_of(log_.begin(), log_.end(), watches)) return {};
  const std::vector<BlockMessage> log = without_idle_updates(log_);
  const Words words = words_in(log, spun_on_);
  const std::set<const BlockMessage*> stores = published(log, words);
  std::set<std::uintptr_t> shown;
  for (const BlockMessage* store : stores) shown.insert(store->address);

  std::set<Stretch> waiting_in_vain;
  std::vector<BlockMessage> kept;
  for (const BlockMessage& one : log) {
    const bool is_in_vain = launch_was_stopped && spun_on_.count(one.address) != 0 &&
                            words.count(one.address) == 0 &&
                            waiting_in_vain.insert(one.sender.stretch()).second;
    if (is_in_vain || (one.is_store ? stores.count(&one) : shown.count(one.address)) != 0) {
      kept.push_back(one);
    }
  }
  return is_a_chain(kept, launch_was_stopped) ? kept : std::vector<BlockMessage>{};
}

}  // namespace warpladder_sim
