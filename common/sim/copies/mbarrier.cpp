#include "copies/mbarrier.hpp"

#include <string>
#include <utility>

#include "scheduling/block.hpp"

namespace warpladder_sim {
namespace {

/// A wait gives up now and then, because its thread may have something else to do.
constexpr unsigned kTurnsInAWait = 256;
constexpr unsigned kMostTimeOuts = 256;

const Fault kEndlessPhase{
    "never_ends", cudaErrorLaunchTimeout,
    "A phase ends once it has as many arrivals as the barrier was initialised with, and exactly "
    "the bytes that were announced have landed. Check both numbers, and that the parity changes "
    "with each use of the barrier."};

std::string what_it_lacks(const Mbarrier& barrier) {
  if (barrier.missing > 0) {
    return "it has had " + std::to_string(barrier.expected - barrier.missing) + " of its " +
           std::to_string(barrier.expected) + " arrivals";
  }
  return "its copies bring " + std::to_string(std::abs(barrier.bytes)) + " bytes " +
         (barrier.bytes > 0 ? "fewer" : "more") + " than were announced";
}

}  // namespace

void Mbarrier::complete_if_due() {
  if (missing != 0 || bytes != 0) return;
  ++phase;
  missing = expected;
  released = gathered;
  wake_all();
}

void Mbarrier::wake_all() {
  for (Thread* thread : waiting) thread->state = State::kReady;
  waiting.clear();
}

void Mbarriers::clear() {
  all_.clear();
  in_flight_.clear();
  turns_ = time_outs_ = 0;
}

Mbarrier* Mbarriers::find(std::uintptr_t address) {
  const auto found = all_.find(address);
  return found == all_.end() || found->second.expected < 0 ? nullptr : &found->second;
}

void Mbarriers::publish(const Thread& thread) {
  for (auto& [address, barrier] : all_) {
    if (barrier.initialised.thread != thread.rank) continue;
    barrier.published = std::min(barrier.published, thread.cluster_arrivals + 1);
  }
}

void Mbarriers::send(Mbarrier& barrier, std::size_t bytes, Knowledge copy) {
  in_flight_.push_back({&barrier, bytes, std::move(copy)});
}

void Mbarriers::begin_turn() {
  for (const auto& [barrier, bytes, copy] : in_flight_) {
    barrier->bytes -= static_cast<std::int64_t>(bytes);
    barrier->gathered.add(copy);
    barrier->complete_if_due();
  }
  in_flight_.clear();
  if (++turns_ % kTurnsInAWait != 0) return;
  for (auto& [address, barrier] : all_) barrier.wake_all();
}

bool Mbarriers::time_out() {
  const Mbarrier* stuck = nullptr;
  std::uint64_t progress = 0;
  for (const auto& [address, barrier] : all_) {
    if (stuck == nullptr && !barrier.waiting.empty()) stuck = &barrier;
    progress += barrier.phase;
  }
  if (stuck == nullptr) return false;
  const Thread& thread = *stuck->waiting.front();
  progress += thread.launch->stretch;
  if (std::exchange(progress_, progress) != progress) time_outs_ = 0;
  if (++time_outs_ >= kMostTimeOuts) {
    thread.launch->stop({&kEndlessPhase,
                         locate(thread.last_site),
                         name_in_grid(thread.name()) + " waits for phase " +
                             std::to_string(stuck->phase) +
                             " of a barrier, which can never end: " + what_it_lacks(*stuck),
                         {thread.name()},
                         locate(stuck->initialised_at)});
  }
  for (auto& [address, barrier] : all_) barrier.wake_all();
  return true;
}

}  // namespace warpladder_sim
