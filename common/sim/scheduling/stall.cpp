#include "scheduling/stall.hpp"

#include <algorithm>
#include <filesystem>

#include "runtime/settings.hpp"

namespace warpladder_sim {
namespace {

/// Long enough for every resident thread to have shown which way its loops go.
constexpr std::uint64_t kStepsOfAStall = 8'000'000;

bool advances(const Launch& launch) { return launch.advanced > launch.steps / 2; }

}  // namespace

std::uint64_t steps_before_watching() {
  return std::min(settings().step_limit, kStepsOfAStall) / 4;
}

void check_for_stall(Thread& thread, Site site) {
  Launch& launch = *thread.launch;
  const bool waiting = launch.polls > 0;
  if (launch.is_skipping && waiting && launch.steps > kStepsOfAStall && !advances(launch)) {
    launch.coverage.abandoned = true;
    for (;;) thread.wait(State::kReady);
  }

  const std::uint64_t limit = settings().step_limit;
  if (launch.steps < limit) return;
  const std::string steps = "the limit of " + std::to_string(limit) + " steps";
  if (!advances(launch)) {
    thread.stop(waiting ? kEndlessWait : kEndlessLoop, site,
                std::string(waiting ? "is still waiting" : "is still running") +
                    " in this loop, and the kernel makes no progress: within " + steps +
                    " no thread finished, reached new memory or came nearer to the end of a loop");
  }
  if (settings().step_limit_is_set) {
    thread.stop(kOutOfSteps, site, "is still working in this loop at " + steps);
  }
  launch.note_progress();
}

void stop_for_time(Launch& launch) {
  if (launch.stopped()) return;
  const LaunchRequest& request = launch.request;
  const bool stalled = launch.steps > kStepsOfAStall && !advances(launch);
  launch.stop({stalled ? &kEndlessLoop : &kOutOfTime,
               {std::filesystem::path(request.file).lexically_normal(), request.line},
               "the program was stopped during this launch of " + std::string(request.name) +
                   (stalled ? ", which was making no progress" : "")});
}

}  // namespace warpladder_sim
