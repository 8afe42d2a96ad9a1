// What happens at `<<<>>>`: validate, run, report.
#include "scheduling/launch.hpp"

#include <algorithm>
#include <filesystem>

#include "runtime/crash_guard.hpp"
#include "runtime/errors.hpp"
#include "runtime/host_guard.hpp"
#include "runtime/report.hpp"
#include "runtime/settings.hpp"
#include "scheduling/thread.hpp"

namespace warpladder_sim {
namespace {

constexpr cudaDeviceProp kDevice;
std::size_t dynamic_shared_limit = kDevice.sharedMemPerBlock;
constexpr unsigned kPortableCluster = 8;
unsigned cluster_limit = kPortableCluster;

std::string check_size(const std::string& what, dim3 size, const int (&most)[3]) {
  const unsigned sides[] = {size.x, size.y, size.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (sides[axis] >= 1 && sides[axis] <= static_cast<unsigned>(most[axis])) continue;
    return what + "." + "xyz"[axis] + " is " + std::to_string(sides[axis]) +
           ", and must be from 1 to " + std::to_string(most[axis]);
  }
  return "";
}

/// Empty if a GPU would take the launch.
std::string why_invalid(const Shape& shape) {
  if (auto why = check_size("gridDim", shape.grid, kDevice.maxGridSize); !why.empty()) return why;
  if (auto why = check_size("blockDim", shape.block, kDevice.maxThreadsDim); !why.empty())
    return why;
  if (volume(shape.block) > kDevice.maxThreadsPerBlock) {
    return "a block has " + std::to_string(volume(shape.block)) + " threads, and may have " +
           std::to_string(kDevice.maxThreadsPerBlock);
  }
  if (shape.shared_bytes > dynamic_shared_limit) {
    return "a block asks for " + std::to_string(shape.shared_bytes) +
           " bytes of shared memory, and may have " + std::to_string(dynamic_shared_limit) +
           " unless cudaFuncSetAttribute allows more";
  }
  return "";
}

std::string why_cluster_is_invalid(const Shape& shape) {
  const auto [x, y, z] = shape.cluster;
  const std::string blocks = std::to_string(volume(shape.cluster));
  if (volume(shape.cluster) == 0 || volume(shape.cluster) > cluster_limit) {
    return "a cluster has " + blocks + " blocks, and may have 1 to " +
           std::to_string(cluster_limit);
  }
  if (shape.grid.x % x == 0 && shape.grid.y % y == 0 && shape.grid.z % z == 0) return "";
  return "a grid of " + std::to_string(volume(shape.grid)) +
         " blocks does not divide into clusters of " + blocks;
}

/// False if the launch is refused.
bool is_valid(Launch& launch, const Location& location) {
  const LaunchRequest& request = launch.request;
  const auto refuse = [&](const Fault& fault, const std::string& why) {
    if (why.empty() || launch.stopped()) return;
    launch.stop({&fault, location, "invalid launch of " + std::string(request.name) + ": " + why});
  };
  refuse(kInvalidLaunch, why_invalid(request.shape));
  refuse(kInvalidCluster, why_cluster_is_invalid(request.shape));
  return !launch.stopped();
}

void run_valid(Launch& launch, const Location& location) {
  const CrashGuard guard;
  run_grid(launch);
  if (!told_to_end()) return;
  constexpr std::uint64_t kStepsOfAStall = 2'000'000;
  launch.stop(
      {launch.steps < kStepsOfAStall ? &kOutOfTime : &kEndlessLoop, location,
       "the program was stopped during this launch of " + std::string(launch.request.name)});
}

}  // namespace

cudaError_t set_kernel_attribute(cudaFuncAttribute attribute, int value) {
  const auto lock = lock_device();
  if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed && value != 0) {
    cluster_limit = kMostClusterBlocks;
  }
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  const auto wanted = static_cast<std::size_t>(value);
  if (wanted > kDevice.sharedMemPerBlockOptin) return fail(cudaErrorInvalidValue);
  dynamic_shared_limit = std::max(dynamic_shared_limit, wanted);
  return cudaSuccess;
}

cudaError_t run_launch(const LaunchRequest& request) {
  const Location location{std::filesystem::path(request.file).lexically_normal(), request.line};
  if (running != nullptr) {
    running->stop({&kUnsupported,
                   location,
                   "a launch from inside a kernel (dynamic parallelism) is outside the "
                   "simulator's subset of CUDA",
                   {running->name()}});
  }

  const DeviceAtWork at_work;
  const LaunchInProgress in_progress;
  for (LaunchRequest attempt = request;;) {
    Launch launch{attempt, settings().counting, settings().races};
    if (!is_valid(launch, location)) {
      report(launch);
      return fail(launch.status);
    }
    run_valid(launch, location);
    if (launch.declared_cluster) {  // its first thread stopped at its first statement to say so
      attempt.shape.cluster = *launch.declared_cluster;
      continue;
    }
    // With no report for anyone to read, even a finding that stops nothing must fail the program.
    const bool unread = settings().report.empty() && !launch.findings.all().empty();
    fail_later(!launch.stopped() && unread ? cudaErrorLaunchFailure : launch.status);
    report(launch);
    return cudaSuccess;
  }
}

}  // namespace warpladder_sim
