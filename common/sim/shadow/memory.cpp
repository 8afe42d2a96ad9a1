#include "shadow/memory.hpp"

#include <algorithm>

#include "scheduling/block.hpp"
#include "shadow/unset.hpp"

namespace warpladder_sim {
namespace {

// A word that lacks a value has a bit for each unset byte at the bottom of its detail. If it is
// unread, the offset of the word's end in its variable stands above those.
constexpr std::uint32_t kWholeWord = 0xf;
constexpr unsigned kOffsetShift = 4;

std::uint32_t unset_bytes_of(Shadow word) {
  return word.lacks_value() ? word.detail & kWholeWord : 0;
}

std::size_t index_at(std::size_t below_top) { return (below_top - 1) / kWordBytes; }

/// The shadows of the stack, or of one shared variable. Other memory has none.
class Words {
 public:
  /// Shared memory is only looked for if it may have shadows, or is to get one.
  Words(Thread& thread, std::uintptr_t address, bool is_to_get_one) : thread_(thread) {
    on_stack_ = thread.fiber.on_stack(address);
    if (on_stack_ || !(is_to_get_one || thread.launch->ledger.has_shared_shadows)) return;
    const Region* region = memory_map().find(address, 1);
    if (region == nullptr || region->space != Space::kShared) return;
    shared_ = &(region->owner != nullptr ? region->owner : thread.block)->checker().shadows();
    if (region->home != nullptr) to_home_ = region->home->base - region->base;
  }

  [[nodiscard]] bool exist() const { return on_stack_ || shared_ != nullptr; }

  [[nodiscard]] Shadow get(std::uintptr_t address) const {
    if (on_stack_) {
      const std::size_t index = index_at(thread_.fiber.below_top(address));
      return index < thread_.shadows.words_in_use ? thread_.shadows.stack[index] : Shadow{};
    }
    if (shared_ == nullptr) return {};
    const auto found = shared_->find(key_of(address));
    return found == shared_->end() ? Shadow{} : found->second;
  }

  void set(std::uintptr_t address, Shadow word) const {
    if (on_stack_) {
      ThreadShadows& own = thread_.shadows;
      const std::size_t index = index_at(thread_.fiber.below_top(address));
      if (index >= own.words_in_use && !word.lacks_value()) return;
      own.words_in_use = std::max(own.words_in_use, index + 1);
      if (index >= own.stack.size()) own.stack.resize(index + 1);
      own.unset_words += word.lacks_value() ? 1 : 0;
      own.unset_words -= std::exchange(own.stack[index], word).lacks_value() ? 1 : 0;
    } else if (word.lacks_value()) {
      (*shared_)[key_of(address)] = word;
      thread_.launch->ledger.has_shared_shadows = true;
    } else {
      shared_->erase(key_of(address));
    }
  }

 private:
  [[nodiscard]] std::uintptr_t key_of(std::uintptr_t address) const {
    return (address + to_home_) / kWordBytes;
  }

  Thread& thread_;
  bool on_stack_;
  SharedShadows* shared_ = nullptr;
  std::uintptr_t to_home_ = 0;
};

/// Visits the piece of each word that the bytes cover: its address, its offset, and its length.
template <typename Visit>
void for_each_piece(std::uintptr_t address, std::size_t bytes, Visit visit) {
  for (std::size_t done = 0; done < bytes;) {
    const std::size_t length = std::min(bytes - done, kWordBytes - (address + done) % kWordBytes);
    visit(address + done, done, length);
    done += length;
  }
}

/// The unset bytes of a piece, from its first.
std::uint32_t unset_in_piece(Shadow word, std::uintptr_t address, std::size_t length) {
  return unset_bytes_of(word) >> address % kWordBytes & first_bytes(length);
}

/// The first read of an unread variable, of which `word` holds the byte at `address`.
Shadow read_unread(Shadow word, std::uintptr_t address, std::size_t bytes, Site site) {
  const std::size_t offset = (word.detail >> kOffsetShift) - kWordBytes + address % kWordBytes;
  return read_unset(*known_locals()[word.id], offset, bytes, site);
}

/// A copy into global memory is judged whole, because its other members may be what matters.
void judge_copy(Thread& thread, std::uintptr_t from, std::size_t bytes, Site site) {
  const Words source(thread, from, false);
  std::size_t unset = 0;
  for_each_piece(from, bytes, [&](std::uintptr_t at, std::size_t /*done*/, std::size_t length) {
    const Shadow word = source.get(at);
    const std::uint32_t missing = unset_in_piece(word, at, length);
    unset += __builtin_popcount(missing);
    if (missing != 0 && word.is_computed) report_unset(thread, word, Effect::kStore, site);
  });
  if (unset < bytes) return;
  const Shadow first = source.get(from);
  report_unset(thread,
               first.kind == Shadow::kUnread ? read_unread(first, from, bytes, site) : first,
               Effect::kStore, site);
}

}  // namespace

void ThreadShadows::leave(std::size_t frame) {
  const auto has_ended = [&](Bounds variable) { return variable.start > frame; };
  escaped.erase(std::remove_if(escaped.begin(), escaped.end(), has_ended), escaped.end());
  for (; unset_words != 0 && words_in_use > index_at(frame) + 1; --words_in_use) {
    if (std::exchange(stack[words_in_use - 1], {}).lacks_value()) --unset_words;
  }
  if (unset_words == 0) words_in_use = 0;
}

void mark_unset(Thread& thread, std::uintptr_t address, const Local& local) {
  const Words words(thread, address, false);
  const auto mark = [&](std::uintptr_t at, std::size_t done, std::size_t length) {
    std::uint32_t unset = 0;
    for (std::size_t byte = 0; byte < length; ++byte) {
      if (local.needs_value[done + byte]) unset |= 1U << (at + byte) % kWordBytes;
    }
    const std::size_t end = done + kWordBytes - at % kWordBytes;
    words.set(at, unset == 0 ? Shadow{}
                             : make_shadow(Shadow::kUnread, local.id, end << kOffsetShift | unset));
  };
  for_each_piece(address, local.whole.bytes, mark);
}

Shadow load_shadow(Thread& thread, std::uintptr_t address, std::size_t bytes, Site site) {
  const Words words(thread, address, false);
  if (!words.exist()) return {};
  Shadow blamed{};
  std::uint32_t unset = 0;
  bool is_computed = false;
  const auto gather = [&](std::uintptr_t at, std::size_t done, std::size_t length) {
    const Shadow word = words.get(at);
    const std::uint32_t missing = unset_in_piece(word, at, length);
    if (missing == 0) return;
    if (unset == 0 || (word.is_computed && !is_computed)) blamed = word;
    is_computed = is_computed || word.is_computed;
    unset |= missing << done;
  };
  for_each_piece(address, std::min(bytes, kWidestShadowed), gather);
  if (unset == 0) return {};

  if (blamed.kind == Shadow::kUnread) {
    const std::size_t start = __builtin_ctz(unset);
    const std::size_t end = kWidestShadowed - __builtin_clz(unset);
    blamed = read_unread(blamed, address + start, end - start, site);
  }
  return with_unset_bytes(blamed, unset);
}

void store_shadow(Thread& thread, std::uintptr_t address, std::size_t bytes, Shadow value,
                  Site site) {
  const Words words(thread, address, value.lacks_value());
  if (!words.exist()) {
    if (is_worthless(value, bytes)) report_unset(thread, value, Effect::kStore, site);
    return;
  }
  for_each_piece(address, bytes, [&](std::uintptr_t at, std::size_t done, std::size_t length) {
    const std::uint32_t covered = first_bytes(length) << at % kWordBytes;
    const std::uint32_t given = value.lacks_value() ? value.detail >> done % kWidestShadowed : 0;
    const std::uint32_t missing = given << at % kWordBytes & covered;
    Shadow word = covered == kWholeWord ? Shadow{} : words.get(at);
    const std::uint32_t left_unset = unset_bytes_of(word) & ~covered;
    if (missing != 0) {
      word = with_unset_bytes(value, missing | left_unset);
    } else if (left_unset != 0) {
      word.detail &= ~covered;
    } else {
      word = {};
    }
    words.set(at, word);
  });
}

void copy_shadows(Thread& thread, std::uintptr_t to, std::uintptr_t from, std::size_t bytes,
                  Site site) {
  const Words source(thread, from, false);
  if (!source.exist()) return store_shadow(thread, to, bytes, {}, site);
  bool lacks_value = false;
  for_each_piece(from, bytes, [&](std::uintptr_t at, std::size_t /*done*/, std::size_t length) {
    lacks_value = lacks_value || unset_in_piece(source.get(at), at, length) != 0;
  });
  const Words target(thread, to, lacks_value);
  if (!target.exist()) {
    if (lacks_value) judge_copy(thread, from, bytes, site);
    return;
  }
  for_each_piece(to, bytes, [&](std::uintptr_t at, std::size_t done, std::size_t length) {
    if (length == kWordBytes && (from + done) % kWordBytes == 0) {
      target.set(at, source.get(from + done));
    } else {
      store_shadow(thread, at, length, load_shadow(thread, from + done, length, site), site);
    }
  });
}

}  // namespace warpladder_sim
