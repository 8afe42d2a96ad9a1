#include "waits/backlog.hpp"

#include <algorithm>

#include "waits/host_watch.hpp"
#include "waits/wording.hpp"

namespace warpladder_sim {
namespace {

/// Each piece of work is compared with all the rest. A GPU's own queues are shorter than this.
constexpr std::size_t kLongestBacklog = 4096;
/// How far back to look for the same work in an earlier trip of a loop.
constexpr std::size_t kLongestLoop = 16;

/// Kernels that run side by side can order each other as blocks do, with a flag or a lock.
bool hands_over(const Touched& earlier, const Touched& later) {
  return earlier.releases && earlier.bytes[kStrongStore].first_in(later.bytes[kStrongLoad]);
}

std::optional<Clash> clash_between(const Work& earlier, const Touched& later,
                                   const ByteSet& changed) {
  for (const Way way : kWays) {
    if (later.bytes[way].empty()) continue;
    for (const Way earlier_way : {kPlainStore, kStrongStore, kPlainLoad, kStrongLoad}) {
      if (!collide(way, earlier_way)) continue;
      const ByteSet& theirs = earlier.touched->bytes[earlier_way];
      std::optional<std::uintptr_t> byte = theirs.first_in(later.bytes[way]);
      // To store the same value twice is no race. An allocation has stored no value at all.
      const bool has_value = earlier.origin.kind != Origin::Kind::kAllocation;
      if (byte && is_store(way) && is_store(earlier_way) && has_value) {
        byte = theirs.first_in(later.bytes[way].within(changed));
      }
      if (!byte) continue;
      if (hands_over(*earlier.touched, later)) return std::nullopt;
      return Clash{earlier, *byte, earlier_way, way};
    }
  }
  return std::nullopt;
}

}  // namespace

/// `visit` says whether to go on to the stream's earlier work.
template <typename Visit>
void Backlog::for_each_outside(const Knowledge& past, Visit visit) const {
  for (const auto& [stream, queue] : by_stream_) {
    for (auto work = queue.rbegin(); work != queue.rend(); ++work) {
      if (past.covers(work->moment) || !visit(*work)) break;
    }
  }
}

Touches Backlog::begin(const Stream& stream) const {
  std::vector<std::shared_ptr<const Touched>> rivals;
  for_each_outside(streams().before_next(stream), [&](const Work& work) {
    rivals.push_back(work.touched);
    return true;
  });
  return Touches(std::move(rivals));
}

std::optional<Finding> Backlog::add(Stream& stream, const Origin& origin,
                                    std::shared_ptr<const Touched> touched,
                                    const ByteSet& changed) {
  std::optional<Clash> latest;
  if (streams().may_overlap()) {
    for_each_outside(streams().before_next(stream), [&](const Work& work) {
      std::optional<Clash> clash = clash_between(work, *touched, changed);
      if (!clash) return true;
      streams().wait(stream, work.past);
      if (!latest || work.moment.time > latest->earlier.moment.time) latest = std::move(clash);
      return false;
    });
  }
  const Moment moment = streams().enqueue(stream);
  keep({origin, stream.kind, moment, stream.past, std::move(touched)});
  if (!latest) return std::nullopt;
  return missing_wait(*latest, origin, stream.kind);
}

void Backlog::keep(Work work) {
  if (work.touched->reaches_host) host_watch.begin();
  std::deque<Work>& queue = by_stream_[work.moment.block];
  // Whatever does not wait for the earlier of two does not wait for the later either.
  for (std::size_t back = 1; back <= std::min(queue.size(), kLongestLoop); ++back) {
    const auto earlier = queue.end() - static_cast<std::ptrdiff_t>(back);
    if (earlier->origin.kind == Origin::Kind::kAllocation) break;
    if (earlier->touched != work.touched && !(*earlier->touched == *work.touched)) continue;
    note_gone(*earlier);
    if (back == 1) {
      ++size_;
      *earlier = std::move(work);
      return;
    }
    queue.erase(earlier);
    break;
  }
  queue.push_back(std::move(work));
  if (++size_ <= kLongestBacklog) return;
  const auto oldest = std::min_element(
      by_stream_.begin(), by_stream_.end(), [](const auto& one, const auto& other) {
        return one.second.front().moment.time < other.second.front().moment.time;
      });
  host_waits_for(Knowledge(oldest->second.front().past));
}

void Backlog::note_gone(const Work& work) {
  --size_;
  if (work.touched->reaches_host) host_watch.end();
}

void Backlog::host_waits_for(const Knowledge& past) {
  for (auto entry = by_stream_.begin(); entry != by_stream_.end();) {
    std::deque<Work>& queue = entry->second;
    for (; !queue.empty() && past.covers(queue.front().moment); queue.pop_front()) {
      note_gone(queue.front());
    }
    entry = queue.empty() ? by_stream_.erase(entry) : std::next(entry);
  }
}

void Backlog::host_waits_for_all() {
  for (const auto& [stream, queue] : by_stream_) {
    for (const Work& work : queue) note_gone(work);
  }
  by_stream_.clear();
}

bool Backlog::has_any_of(const Knowledge& past) const {
  return std::any_of(by_stream_.begin(), by_stream_.end(),
                     [&](const auto& entry) { return past.covers(entry.second.front().moment); });
}

std::optional<Clash> Backlog::clash_with_host(Span bytes, Way way, Span& clear) const {
  std::optional<Clash> latest;
  for_each_outside({}, [&](const Work& work) {
    if (latest && work.moment.time < latest->earlier.moment.time) return false;
    for (const Way earlier_way : {kPlainStore, kStrongStore, kPlainLoad, kStrongLoad}) {
      if (!collide(way, earlier_way)) continue;
      const ByteSet& theirs = work.touched->bytes[earlier_way];
      if (const auto byte = theirs.first_in(bytes)) {
        latest = Clash{work, *byte, earlier_way, way};
        return false;
      }
      clear = theirs.gap_around(bytes.begin, clear);
    }
    return true;
  });
  return latest;
}

void Backlog::forget(const Region& region) {
  const Span all{region.identity(), region.identity() + region.bytes};
  const auto has_any = [&](const ByteSet& bytes) { return bytes.first_in(all).has_value(); };
  for (auto& [stream, queue] : by_stream_) {
    for (Work& work : queue) {
      if (std::none_of(work.touched->bytes.begin(), work.touched->bytes.end(), has_any)) continue;
      Touched rest = *work.touched;
      for (ByteSet& bytes : rest.bytes) bytes.erase(all);
      work.touched = std::make_shared<const Touched>(std::move(rest));
    }
  }
}

}  // namespace warpladder_sim
