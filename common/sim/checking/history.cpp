#include "checking/history.hpp"

#include <algorithm>
#include <bitset>
#include <tuple>

namespace warpladder_sim {
namespace {

constexpr std::size_t kShortList = 32;

bool within(const Touch& part, const Touch& whole) { return (part.bytes & ~whole.bytes) == 0; }

auto source(const Touch& touch) {
  return std::tie(touch.block, touch.warp, touch.kind, touch.bytes);
}

/// Takes `touch` in, if it is only a further lane of `into`, or the same lanes again.
bool merge(Touch& into, const Touch& touch) {
  if (into.lanes == 0 || source(into) != source(touch)) return false;
  if (into.time == touch.time && into.site == touch.site) {
    into.lanes |= touch.lanes;
  } else if (into.lanes == touch.lanes) {
    into = touch;
  } else {
    return false;
  }
  return true;
}

/// Only a thread's latest touch matters, which bounds the list however long a loop runs.
void keep_latest(std::vector<Touch>& touches, const Touch& next, std::uint32_t barrier) {
  std::sort(touches.begin(), touches.end(), [](const Touch& left, const Touch& right) {
    return source(left) != source(right) ? source(left) < source(right) : left.time > right.time;
  });
  std::uint32_t later_lanes = 0;
  for (std::size_t index = 0; index < touches.size(); ++index) {
    Touch& touch = touches[index];
    if (index == 0 || source(touches[index - 1]) != source(touch)) later_lanes = 0;
    touch.lanes &= ~later_lanes;
    later_lanes |= touch.lanes;
  }
  const auto spare = [&](const Touch& touch) {
    return touch.lanes == 0 || (touch.block == next.block && touch.time < barrier &&
                                touch.kind == next.kind && within(touch, next));
  };
  touches.erase(std::remove_if(touches.begin(), touches.end(), spare), touches.end());
  touches.reserve(2 * touches.size());
}

}  // namespace

unsigned conflicting_kinds(Kind kind, bool same_block) {
  constexpr unsigned kWrites = 0xf0;
  constexpr unsigned kAll = 0xff;
  const unsigned narrow_write = same_block ? 0 : bit(Kind::kBlockWrite);
  const unsigned of_any_write = bit(Kind::kPlainRead) | bit(Kind::kPlainWrite) | narrow_write |
                                (same_block ? 0 : bit(Kind::kBlockRead));
  switch (kind) {
    case Kind::kPlainRead:
      return kWrites;
    case Kind::kComparedRead:
      return bit(Kind::kPlainWrite) | bit(Kind::kVolatileWrite) | narrow_write;
    case Kind::kStrongRead:
      return bit(Kind::kPlainWrite) | narrow_write;
    case Kind::kBlockRead:
      return same_block ? bit(Kind::kPlainWrite) : kWrites;
    case Kind::kVolatileWrite:
      return of_any_write | bit(Kind::kComparedRead);
    case Kind::kAtomicWrite:
      return of_any_write;
    case Kind::kBlockWrite:
      return same_block ? of_any_write : kAll;
    default:
      return kAll;
  }
}

History::More& History::more() {
  if (more_ == nullptr) more_ = std::make_unique<More>();
  return *more_;
}

template <typename Test>
void History::drop(Test test) {
  if (test(only_)) only_.lanes = 0;
  if (more_ == nullptr) return;
  for (List* list : {&more_->reads, &more_->writes}) {
    std::vector<Touch>& touches = list->touches;
    touches.erase(std::remove_if(touches.begin(), touches.end(), test), touches.end());
    if (touches.empty()) list->kinds = 0;
  }
}

bool History::add(const Touch& touch, std::uint32_t barrier) {
  // Whatever would race with an access that a plain write has replaced races with that write too.
  if (touch.kind == Kind::kPlainWrite) {
    drop([&](const Touch& other) { return within(other, touch); });
  }
  if (only_.lanes == 0) {
    only_ = touch;
    return false;
  }
  if (merge(only_, touch)) return false;

  List& list = is_write(touch.kind) ? more().writes : more().reads;
  std::vector<Touch>& touches = list.touches;
  if (!touches.empty() && merge(touches.back(), touch)) return false;
  if (touches.size() == touches.capacity() && touches.size() >= kShortList) {
    keep_latest(touches, touch, barrier);
  }
  const bool is_news = touches.empty() || touches.back().block != touch.block;
  touches.push_back(touch);
  list.kinds |= bit(touch.kind);
  return is_news;
}

void History::clear(bool keeps_copies) {
  drop([&](const Touch& touch) { return !keeps_copies || !touch.is_copy; });
  if (more_ != nullptr) more_->raced = false;
}

void History::thin_out(const std::function<bool(const Touch&)>& out_of_reach) {
  if (more_ == nullptr) return;
  std::bitset<128> kept;
  drop([&](const Touch& touch) {
    if (touch.lanes == 0 || !out_of_reach(touch)) return false;
    const unsigned group = static_cast<unsigned>(touch.kind) << 4 | touch.bytes;
    const bool spare = kept[group];
    kept[group] = true;
    return spare;
  });
  if (more_->reads.kinds + more_->writes.kinds == 0 && !watched() && !raced()) more_.reset();
}

}  // namespace warpladder_sim
