// What happens at `<<<>>>`: validate, run, report.
#include "scheduling/launch.hpp"

#include <filesystem>
#include <map>

#include "runtime/crash_guard.hpp"
#include "runtime/errors.hpp"
#include "runtime/host_guard.hpp"
#include "runtime/launch_limits.hpp"
#include "runtime/report.hpp"
#include "runtime/settings.hpp"
#include "sampling/reach.hpp"
#include "sampling/repeats.hpp"
#include "scheduling/thread.hpp"
#include "waits/backlog.hpp"

namespace warpladder_sim {
namespace {

Location place_of(const LaunchRequest& request) {
  return {std::filesystem::path(request.file).lexically_normal(), request.line};
}

/// As it is written, unless that is only a pointer to the kernel.
const char* name_of(const LaunchRequest& request) {
  if (request.kernel == nullptr || !settings().counting) return request.name;
  static auto* const names = new std::map<const void*, std::string>;
  const auto [entry, is_new] = names->try_emplace(request.kernel);
  if (is_new) entry->second = kernel_name(request.kernel);
  const std::string& own = entry->second;
  const auto bare = [](std::string_view name) {
    name = name.substr(0, name.find_first_of("< "));
    return name.substr(name.rfind(':') + 1);
  };
  return own.empty() || bare(own) == bare(request.name) ? request.name : own.c_str();
}

/// `touched` is null if it is not known.
void enqueue(const LaunchRequest& request, const std::shared_ptr<const Touched>& touched,
             const ByteSet& changed = {}) {
  static const auto* const nothing = new std::shared_ptr<const Touched>(new Touched);
  const Origin origin{Origin::Kind::kLaunch, nullptr,      false,
                      request.name,          request.file, request.line};
  report_missing_wait(backlog().add(streams()[request.shape.stream], origin,
                                    touched ? touched : *nothing, changed));
}

cudaError_t run(LaunchRequest request, Series* series, bool counting) {
  const DeviceAtWork at_work;
  const LaunchInProgress in_progress;
  for (;;) {
    Launch launch{request, counting, settings().races};
    apply_limits(launch, place_of(request));
    if (launch.stopped()) {
      report(launch);
      return launch.stop_is_withheld ? cudaSuccess : fail(launch.status);
    }
    launch.touches = backlog().begin(streams()[request.shape.stream]);
    launch.streams_may_overlap = streams().may_overlap();
    {
      const CrashGuard guard;
      run_grid(launch);
    }
    if (launch.declared_cluster) {  // its first thread stopped at its first statement to say so
      request.shape.cluster = *launch.declared_cluster;
      continue;
    }
    // With no report for anyone to read, even a finding that stops nothing must fail the program.
    const bool unread = settings().report.empty() && !launch.findings.all().empty();
    fail_later(!launch.stopped() && unread ? cudaErrorLaunchFailure : launch.error());
    // Where incomplete values have steered it, a whole run might touch other bytes.
    const auto touched = launch.findings.withholding() ? nullptr : launch.touches.close();
    if (series == nullptr) {
      report(launch);
    } else {
      (counting ? launch.observed : launch.quick).turns += kOverhead.turns;
      budget.spend(launch.observed, launch.quick);
      launch.close_footprint();
      counting ? series->counted(launch) : series->computed(launch);
      series->touched = touched;
    }
    enqueue(request, touched, launch.touches.changed());
    if (is_rehearsal()) after_rehearsed_launch(launch);
    return cudaSuccess;
  }
}

}  // namespace

cudaError_t run_launch(const LaunchRequest& request) {
  if (running != nullptr) {
    running->stop({&kUnsupported,
                   place_of(request),
                   "a launch from inside a kernel (dynamic parallelism) is outside the "
                   "simulator's subset of CUDA",
                   {running->name()}});
  }
  const auto lock = lock_device();
  LaunchRequest named = request;
  named.name = name_of(request);
  if (!settings().sampling) return run(named, nullptr, settings().counting);

  if (note_reached(request) && host_is_misled()) report_misled_host();
  Series& series = series_of(request);
  const Series::Plan plan = series.plan();
  if (plan == Series::Plan::kCount) return run(named, &series, true);
  if (plan == Series::Plan::kLeaveOut) {
    fail_later(series.left_out());
  } else {
    const DeviceAtWork at_work;
    if (!series.recall()) return run(named, &series, false);
  }
  enqueue(named, series.touched);
  return cudaSuccess;
}

}  // namespace warpladder_sim
