#include "scheduling/warp.hpp"

#include <cstdio>
#include <utility>

#include "counting/bulk_copy.hpp"
#include "runtime/settings.hpp"

namespace warpladder_sim {
namespace {

constexpr int kTurnsInARow = 16;

/// A lane with this many uncounted steps sits out until the others have caught up.
constexpr std::size_t kLongestLog = 2048;

std::string name_mask(std::uint32_t mask) {
  std::array<char, 16> text{};
  std::snprintf(text.data(), text.size(), "0x%08x", mask);
  return text.data();
}

}  // namespace

Warp::Warp(Launch& launch, Checker& checker, BlockDemand& demand, unsigned index)
    : launch_(launch), checker_(checker), demand_(demand), index_(index) {}

void Warp::add(Thread& thread) {
  lanes_[thread.lane()] = &thread;
  logs_[thread.lane()] = &thread.log;
  present_ |= 1U << thread.lane();
}

void Warp::start(Counts* counts, Trace* trace) {
  counts_ = counts;
  trace_ = trace;
  barriers_counted_ = 0;
}

std::uint32_t Warp::lanes_in(State state) const {
  std::uint32_t found = 0;
  for_each_lane(present_,
                [&](unsigned lane) { found |= lanes_[lane]->state == state ? 1U << lane : 0; });
  return found;
}

WarpCalls Warp::waiting_calls() const {
  WarpCalls calls{};
  for_each_lane(lanes_in(State::kInWarpCall),
                [&](unsigned lane) { calls[lane] = &lanes_[lane]->call; });
  return calls;
}

bool Warp::advance() {
  // A rehearsal has few steps to give, and each block must have its share of them.
  const int turns = is_rehearsal() ? 1 : kTurnsInARow;
  for (int turn = 0; turn < turns; ++turn) {
    if (!run_lanes()) return false;
    if (launch_.stopped()) break;
    finish_calls();
    if (lanes_in(State::kPolling) != 0) break;  // what it waits for is in another warp or block
  }
  return true;
}

bool Warp::run_lanes() {
  Thread* first = nullptr;
  Thread** end_of_line = &first;
  bool any_held = false;
  bool any_polling = false;
  for_each_lane(present_, [&](unsigned lane) {
    Thread& thread = *lanes_[lane];
    if (thread.state != State::kReady && thread.state != State::kPolling) return;
    any_polling = any_polling || thread.state == State::kPolling;
    if (thread.log.events.size() >= kLongestLog) {
      any_held = true;
    } else {
      *std::exchange(end_of_line, &thread.next_in_line) = &thread;
    }
  });
  *end_of_line = nullptr;
  if (first == nullptr && !any_held) return false;
  if (first != nullptr) first->run();

  // The others cannot catch up if they are waiting for a lane that is held.
  const bool waiting_for_held = any_held && (first == nullptr || any_polling);
  if (counts_ != nullptr) count(waiting_for_held ? Replay::kEverything : Replay::kWhileCertain);
  return true;
}

void Warp::count(Replay extent) {
  const auto add = [this](const Request& request, const WarpLogs& logs) {
    if (settings().demand) demand_.add(request, index_);
    if (request.first.operation() >= Operation::kArithmetic) return;
    counts_->add(request);
    if (trace_ != nullptr) trace_->add(request, logs, index_, barriers_counted_);
    if (request.first.operation() == Operation::kBarrier) ++barriers_counted_;
  };
  replay(logs_, extent, [&](const Request& request) {
    add(request, logs_);
    if (request.first.operation() != Operation::kBulkCopy) return;
    for_each_lane(request.active, [&](unsigned lane) { unfold_bulk_copy(*logs_[lane], add); });
  });
}

void Warp::finish_calls() {
  std::uint32_t waiting = lanes_in(State::kInWarpCall);
  if (waiting == 0) return;
  const WarpCalls calls = waiting_calls();
  const std::uint32_t alive = present_ & ~lanes_in(State::kDone);
  std::uint32_t asking = 0;

  while (waiting != 0) {
    const auto lane = static_cast<unsigned>(__builtin_ctz(waiting));
    const std::uint32_t group = partners(calls, lane);
    waiting &= ~group;
    if (calls[lane]->operation == WarpOperation::kActiveMask) {
      asking = group;
    } else if (group == (calls[lane]->mask & alive)) {  // lanes that have left are excused
      finish_call(calls, group);
    }
  }
  if (asking != 0 && lanes_in(State::kReady) == 0) answer_active_mask(calls, asking);
}

/// The active lanes are those at the same place, once every lane has got as far as it can.
void Warp::answer_active_mask(const WarpCalls& calls, std::uint32_t asking) {
  Site first = lanes_[__builtin_ctz(asking)]->last_site;
  std::uint32_t group = 0;
  for_each_lane(asking, [&](unsigned lane) {
    const Site site = lanes_[lane]->last_site;
    if (call_tree().precedes(site, first)) {
      first = site;
      group = 0;
    }
    if (site == first) group |= 1U << lane;
  });
  finish_call(calls, group);
}

void Warp::finish_call(const WarpCalls& calls, std::uint32_t lanes) {
  const std::uint32_t outside_mask = complete(calls, lanes);
  if (calls[__builtin_ctz(lanes)]->operation == WarpOperation::kSync)
    checker_.sync_warp(index_, lanes);
  if (counts_ != nullptr) pass_tags(calls, lanes);
  if (launch_.hand_overs.depth.value > 0) share_what_was_heard(lanes);
  for_each_lane(lanes, [&](unsigned lane) { lanes_[lane]->state = State::kReady; });
  if (outside_mask == 0) return;

  const Thread& reader = *lanes_[__builtin_ctz(outside_mask)];
  if (!launch_.findings.is_new(kOutsideMask, reader.last_site)) return;
  const unsigned source = reader.call.source;
  const std::string why = (reader.call.mask >> source & 1) == 0
                              ? "is outside the mask " + name_mask(reader.call.mask)
                          : lanes_[source] == nullptr ? "is in the mask but not in this block"
                                                      : "is in the mask but has left the kernel";
  std::vector<ThreadName> threads{reader.name()};
  if (lanes_[source] != nullptr) threads.push_back(lanes_[source]->name());
  launch_.findings.add({&kOutsideMask, locate(reader.last_site),
                        name_in_grid(reader.name()) + " shuffles from lane " +
                            std::to_string(source) + ", which " + why,
                        threads});
}

void Warp::share_what_was_heard(std::uint32_t lanes) {
  Heard by_all;
  for_each_lane(lanes, [&](unsigned lane) { by_all.add(lanes_[lane]->hand_overs.heard); });
  for_each_lane(lanes, [&](unsigned lane) { lanes_[lane]->hand_overs.heard = by_all; });
}

void Warp::pass_tags(const WarpCalls& calls, std::uint32_t lanes) {
  Thread& first = *lanes_[__builtin_ctz(lanes)];
  std::array<Tag, kLanes> tags{};
  for_each_lane(lanes, [&](unsigned lane) { tags[lane] = travelled(calls[lane]->tag); });
  const bool reduces = first.call.operation >= WarpOperation::kAdd;
  for (unsigned half = kLanes / 2; reduces && half > 0; half /= 2) {
    for (unsigned lane = 0; lane < half; ++lane) {
      tags[lane] = take_step(first, tags[lane], tags[lane + half], first.last_site);
    }
  }
  for_each_lane(lanes,
                [&](unsigned lane) { calls[lane]->tag = tags[reduces ? 0 : calls[lane]->source]; });
}

void Warp::check_not_stuck() {
  const std::uint32_t waiting = lanes_in(State::kInWarpCall);
  if (waiting == 0 || launch_.stopped()) return;
  const Thread& stuck = *lanes_[__builtin_ctz(waiting)];
  const std::uint32_t missing = stuck.call.mask & present_ & ~lanes_in(State::kDone) &
                                ~partners(waiting_calls(), stuck.lane());
  const Thread& absent = *lanes_[__builtin_ctz(missing)];
  launch_.stop({&kOutsideMask,
                locate(stuck.last_site),
                name_in_grid(stuck.name()) + " waits in a warp call with the mask " +
                    name_mask(stuck.call.mask) + ", but " + name_thread(absent.name()) +
                    " never makes that call: it waits at " +
                    name_line(absent.last_site, stuck.last_site),
                {stuck.name(), absent.name()},
                locate(absent.last_site)});
}

}  // namespace warpladder_sim
