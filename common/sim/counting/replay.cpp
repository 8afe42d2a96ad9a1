#include "counting/replay.hpp"

namespace warpladder_sim {
namespace {

bool goes_first(const Event& left, const Event& right, const CallTree& calls) {
  if (left.site() != right.site()) return calls.precedes(left.site(), right.site());
  return left.operation() < right.operation();
}

}  // namespace

void replay(const WarpLogs& logs, Replay extent, const std::function<void(const Request&)>& count) {
  std::array<const Event*, kLanes> next{};
  std::array<const Event*, kLanes> end{};
  std::uint32_t pending = 0;
  std::uint32_t needed = 0;
  for (unsigned lane = 0; lane < kLanes && logs[lane] != nullptr; ++lane) {
    next[lane] = logs[lane]->events.data();
    end[lane] = next[lane] + logs[lane]->events.size();
    if (next[lane] != end[lane]) pending |= 1U << lane;
    if (!logs[lane]->closed && extent == Replay::kWhileCertain) needed |= 1U << lane;
  }

  const CallTree& calls = call_tree();
  Request request{};
  while (pending != 0 && (needed & ~pending) == 0) {
    const Event* first = next[__builtin_ctz(pending)];
    std::uint32_t apart = 0;
    for_each_lane(pending, [&](unsigned lane) {
      if (next[lane]->same_step(*first)) return;
      apart |= 1U << lane;
      if (goes_first(*next[lane], *first, calls)) {
        first = next[lane];
        apart = (1U << lane) - 1;
      }
    });
    const std::uint32_t active = pending & ~apart;
    request.first = *first;
    request.active = active;
    for_each_lane(active, [&](unsigned lane) {
      request.values[lane] = next[lane]->value();
      if (++next[lane] == end[lane]) pending &= ~(1U << lane);
    });
    count(request);
  }

  for (unsigned lane = 0; lane < kLanes && logs[lane] != nullptr; ++lane) {
    std::vector<Event>& events = logs[lane]->events;
    events.erase(events.begin(), events.begin() + (next[lane] - events.data()));
  }
}

}  // namespace warpladder_sim
