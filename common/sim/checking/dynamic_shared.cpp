#include "checking/dynamic_shared.hpp"

#include <filesystem>
#include <string>

#include "scheduling/thread.hpp"

namespace warpladder_sim {
namespace {

const Fault kShortShared{
    "out_of_bounds", cudaErrorIllegalAddress,
    "An extern __shared__ array gets its size from the launch's third argument, in bytes and not "
    "in elements: kernel<<<blocks, threads, count * sizeof(T)>>>. If that is already what you "
    "meant, check the index."};

/// Of an `extern __shared__` array outside any function. Empty if those have several names.
const char* name_in_no_function = nullptr;

/// How many bytes would hold the access. 0 unless it is past the end, and a GPU has that many.
std::size_t bytes_needed_by(const Access& access) {
  const Region& region = memory_map().dynamic_shared();
  const std::size_t end = access.address - region.base + access.bytes;
  const bool is_past = access.address >= region.base && end > region.bytes;
  return is_past && end <= cudaDeviceProp{}.sharedMemPerBlockOptin ? end : 0;
}

/// Its message still lacks the number of bytes that are needed.
Finding begin_finding(const Thread& thread, const Access& access) {
  const LaunchRequest& request = thread.launch->request;
  const Region& region = memory_map().dynamic_shared();
  const char* name = thread.launch->ledger.dynamic_shared_name;
  if (name == nullptr) name = name_in_no_function;
  const std::string array = name == nullptr || *name == 0 ? "" : " `" + std::string(name) + "`";
  const Location place{std::filesystem::path(request.file).lexically_normal(), request.line};
  return {&kShortShared,
          locate(access.site),
          who_does(access, thread.name()) + " at byte " +
              std::to_string(access.address - region.base) + " of the extern __shared__ array" +
              array + ", which is out of bounds: the launch's third argument gives " +
              std::to_string(request.shape.shared_bytes) +
              " bytes of dynamic shared memory, and the kernel needs ",
          {thread.name()},
          place,
          {witness(access, region, thread.name())}};
}

}  // namespace

void name_dynamic_shared(const char* name) {
  if (running != nullptr) {
    running->launch->ledger.dynamic_shared_name = name;
  } else {
    const bool differs = name_in_no_function != nullptr && strcmp(name_in_no_function, name) != 0;
    name_in_no_function = differs ? "" : name;
  }
}

void stop_if_shared_is_short(Thread& thread, const Access& access) {
  const std::size_t needed = bytes_needed_by(access);
  if (needed == 0) return;
  Finding finding = begin_finding(thread, access);
  finding.message += "at least " + std::to_string(needed);
  thread.stop(std::move(finding));
}

const Region& grow_shared_or_stop(Thread& thread, const Access& access) {
  Launch& launch = *thread.launch;
  // The windows through which a cluster's blocks see each other's memory cannot grow.
  if (launch.ledger.in_clusters ||
      (launch.findings.withholding() && !launch.findings.held_open())) {
    Access own = access;
    const Region* window = memory_map().nearest(access.address);
    if (window != nullptr && window->home != nullptr)
      own.address += window->home->base - window->base;
    stop_if_shared_is_short(thread, own);
  }
  const std::size_t needed = bytes_needed_by(access);
  if (needed == 0) thread.stop(stray_access(access, thread.name()));
  if (!launch.findings.held_open()) launch.findings.hold_open(begin_finding(thread, access));
  memory_map().resize_dynamic_shared(needed);
  return memory_map().dynamic_shared();
}

void report_short_shared(Launch& launch) {
  if (!launch.findings.held_open()) return;
  const bool ran_whole = !launch.stopped() && !launch.coverage.skipped;
  launch.findings.finish((ran_whole ? "" : "at least ") +
                         std::to_string(memory_map().dynamic_shared().bytes));
  launch.status = kShortShared.status;
  launch.stop_is_withheld = false;
}

}  // namespace warpladder_sim
