// What `warpladder check` runs, with one stage linked in:
//
//   program DEVICE VERDICTS PLAN         tries each step of the plan, up to the first that is wrong
//   program DEVICE VERDICTS PLAN PLACE   the same, and a replay follows that place of the outputs
//   program DEVICE VERDICTS --time       times the stage, on a GPU
//   program DEVICE VERDICTS --time PLAN  the same on the plan's first step, and then its limit
//   program DEVICE VERDICTS --shapes     lists the shapes at which the stage would be timed
//   program DEVICE VERDICTS --signature  tells what an assignment's `solve` takes
//
// Verdicts go to a file, one JSON object a line, where the stage's printing cannot disturb them.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <optional>

#include "cases/exhibit.hpp"
#include "cases/registry.hpp"
#include "device/open_device.hpp"
#include "marks.hpp"
#include "plan.hpp"
#include "rehearsal.hpp"
#include "runtime.hpp"
#include "timing.hpp"

namespace {

/// Starts a line, and leaves its object open.
std::ostream& operator<<(std::ostream& out, const ladder::Verdict& verdict) {
  std::string got = verdict.got;
  std::replace(got.begin(), got.end(), '\n', ' ');
  return out << "{\"right\": " << std::boolalpha << verdict.right
             << ", \"got\": " << std::quoted(got)
             << ", \"expected\": " << std::quoted(verdict.expected);
}

std::ostream& operator<<(std::ostream& out, const ladder::Exhibit& exhibit) {
  const std::optional<std::size_t> place = exhibit.first_wrong_place();
  return place ? out << ", \"place\": " << *place << ", \"values\": " << exhibit.json() : out;
}

/// In bytes so far, which tells one step's printing from the next one's.
off_t printed() {
  std::fflush(stdout);
  return lseek(STDOUT_FILENO, 0, SEEK_CUR);
}

void follow_in_replay([[maybe_unused]] const ladder::Trial& trial,
                      [[maybe_unused]] std::size_t place) {
#ifndef LADDER_CAN_TIME
  ladder::Exhibit exhibit;
  trial.show(exhibit);
  warpladder_sim::follow(exhibit.address_of(place));
#endif
}

/// The simulator answers SIGTERM by naming the line that it is on. Counting processor time gives
/// the same answer on a busy machine as on an idle one.
void limit_processor_time([[maybe_unused]] std::time_t seconds) {
#ifndef LADDER_CAN_TIME
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGTERM;
  timer_t timer{};
  const itimerspec once{{}, {seconds, 0}};
  if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0) {
    timer_settime(timer, 0, &once, nullptr);
  }
#endif
}

ladder::Verdict try_step(const ladder::Step& step, unsigned number, cudaStream_t stream,
                         std::optional<std::size_t> followed, ladder::Exhibit& exhibit) {
  for (const ladder::Variant& variant : ladder::variants()) {
    if (!variant.is_stage() || variant.type != step.type) continue;
    try {
      if (step.workload.unfilled) return ladder::rehearse(variant, step.workload, stream);
      const std::unique_ptr<ladder::Trial> trial = variant.prepare(step.workload);
      if (followed) follow_in_replay(*trial, *followed);
      ladder::mark_stage_begins(number, stream);
      ladder::Verdict verdict{true, "", ""};
      for (int run = 0; run < step.runs && verdict.right; ++run) {
        verdict = ladder::run_and_judge(*trial, stream);
      }
      if (!verdict.right) trial->show(exhibit);
      return verdict;
    } catch (const std::exception& error) {
      return {false, error.what(), "no error"};
    }
  }
  return {true, "nothing", "nothing"};  // only stages that widen take every type
}

void follow_plan(const std::string& path, std::optional<std::size_t> followed,
                 std::ostream& verdicts) {
  std::ifstream text(path);
  const ladder::Stream stream = ladder::make_stream();
  // Counted runs are slower, and so are the large ones that look for no races. Both are made only
  // for a kernel that has already been seen to end.
  const auto is = [](const char* name, char value) {
    const char* text = std::getenv(name);
    return text != nullptr && *text == value;
  };
  limit_processor_time(is("WARPLADDER_SIM_COUNT", '1') || is("WARPLADDER_SIM_RACES", '0') ? 20 : 5);
  unsigned number = 0;
  for (const ladder::Step& step : ladder::read_plan(text)) {
    ladder::Exhibit exhibit;
    const ladder::Verdict verdict = try_step(step, ++number, stream.get(), followed, exhibit);
    verdicts << verdict << exhibit << ", \"printed\": " << printed() << "}\n" << std::flush;
    if (!verdict.right) return;  // a CUDA error would stick to the later steps
  }
}

void time_stage([[maybe_unused]] const std::string& plan, [[maybe_unused]] std::ostream& verdicts) {
#ifdef LADDER_CAN_TIME
  std::ifstream text(plan);
  const ladder::Timing timing =
      plan.empty() ? ladder::time_on_largest_input()
                   : ladder::time_beside_limit(ladder::read_plan(text).at(0).workload);
  verdicts << timing.verdict << timing.exhibit << ", \"input\": " << std::quoted(timing.input)
           << ", \"bytes\": " << timing.bytes << ", \"median_s\": " << timing.median_seconds
           << ", \"limit_s\": " << timing.limit_seconds << "}\n";
#endif
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    ladder::open_device(std::stoi(arguments.at(0)));
    std::ofstream verdicts(arguments.at(1));
    const std::string& what = arguments.at(2);
    const std::string more = arguments.size() > 3 ? arguments[3] : "";
    if (what == "--shapes") {
      ladder::list_timed_shapes(verdicts);
    } else if (what == "--signature") {
      verdicts << "{\"kinds\": " << std::quoted(ladder::variants().at(0).signature) << "}\n";
    } else if (what == "--time") {
      time_stage(more, verdicts);
    } else {
      follow_plan(what, more.empty() ? std::nullopt : std::optional(std::stoul(more)), verdicts);
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
