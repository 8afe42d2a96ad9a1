#include "scheduling/rehearsal.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/report.hpp"
#include "scheduling/block.hpp"

namespace warpladder_sim {
namespace {

/// Two show how tickets are drawn.
constexpr std::uint64_t kFirstClusters = 2;
/// For three blocks of 256 threads, enough to scan a tile of 20,000 elements and publish its total.
constexpr std::uint64_t kStepsOfARehearsedLaunch = 1'500'000;
/// Host code may launch once for each of millions of rows.
constexpr std::uint64_t kStepsOfARehearsal = 8 * kStepsOfARehearsedLaunch;
constexpr std::uint64_t kMostRehearsedLaunches = 256;
constexpr std::size_t kLargestRehearsedTransfer = std::size_t{1} << 20;
constexpr std::size_t kMostDrawsKept = 64;

bool host_reaches_device = false;
std::uint64_t launches_rehearsed = 0;
std::uint64_t steps_rehearsed = 0;

[[noreturn]] void end_rehearsal() {
  report_misled_host();
  std::fflush(nullptr);
  std::_Exit(0);
}

bool is_on_device(const void* pointer) {
  const Region* region = memory_map().find(reinterpret_cast<std::uintptr_t>(pointer), 1);
  return region != nullptr && (region->device_only() || !region->name.empty());
}

/// Whole pages are given back, and then read as zeros.
void clear_without_memory(char* start, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t head = (0 - reinterpret_cast<std::uintptr_t>(start)) % page;
  const std::size_t tail = (bytes - head) % page;
  std::memset(start, 0, head);
  madvise(start + head, bytes - head - tail, MADV_DONTNEED);
  std::memset(start + bytes - tail, 0, tail);
}

}  // namespace

std::vector<std::uint64_t> RehearsedLaunch::clusters_of(const Shape& shape) {
  if (settings().rehearsal == Rehearsal::kLaunches || steps_rehearsed > kStepsOfARehearsal)
    return {};
  const std::uint64_t all = volume(clusters_in(shape));
  std::vector<std::uint64_t> chosen;
  for (std::uint64_t first = 0; first < std::min(kFirstClusters, all - 1); ++first) {
    chosen.push_back(first);
  }
  // With gaps, the first block to branch on a value ends the launch, so the last goes first.
  chosen.insert(rehearsal_left_gaps ? chosen.begin() : chosen.end(), all - 1);
  return chosen;
}

bool RehearsedLaunch::has_gone_far_enough(const Launch& launch) {
  return launch.findings.withholding() || launch.barrier.arrived > 0 ||
         launch.observed.observed() > kStepsOfARehearsedLaunch;
}

/// If the first blocks have counted a word up by one each, and the last comes to do the same, then
/// so would all those between. Without that, a block that takes its tile by ticket would never get
/// to the end of the input.
void RehearsedLaunch::before_update(Thread& thread, const Access& access) {
  const Shape& shape = thread.launch->request.shape;
  const std::uint64_t last = volume(shape.grid) - 1;
  if (has_skipped_tickets_ || volume(shape.cluster) > 1 || last <= kFirstClusters) return;
  void* counter = reinterpret_cast<void*>(access.address);  // NOLINT(performance-no-int-to-ptr)
  Draw draw{access.address, ravel(thread.block->index(), shape.grid), 0};
  std::memcpy(&draw.ticket, counter, std::min(access.bytes, sizeof(draw.ticket)));

  std::uint64_t drawn = 0;
  bool one_each = true;
  for (const Draw& earlier : draws_) {
    if (earlier.counter != draw.counter) continue;
    one_each = one_each && earlier.cluster == drawn && earlier.ticket == drawn;
    ++drawn;
  }
  if (draws_.size() == kMostDrawsKept) return;
  draws_.push_back(draw);
  if (draw.cluster != last || !one_each || drawn != kFirstClusters || draw.ticket != drawn) return;

  std::memcpy(counter, &last, std::min(access.bytes, sizeof(last)));
  has_skipped_tickets_ = true;
  // The word may count the blocks that have finished, whose results are not there.
  thread.launch->footprint.mark_writes_incomplete();
}

void after_rehearsed_launch(const Launch& launch) {
  if (launch.coverage.skipped || launch.stopped()) rehearsal_left_gaps = true;
  steps_rehearsed += launch.observed.observed();
  if (++launches_rehearsed == kMostRehearsedLaunches) end_rehearsal();
  if (rehearsal_left_gaps && host_reaches_device) end_rehearsal();
}

bool rehearse_copy(const void* to, const void* from, std::size_t bytes) {
  const bool is_large = bytes > kLargestRehearsedTransfer;
  if (is_on_device(from) && !is_on_device(to) && (is_large || rehearsal_left_gaps)) end_rehearsal();
  if (is_large) rehearsal_left_gaps = true;
  return is_large;
}

bool rehearse_fill(void* to, int byte, std::size_t bytes, bool is_unbroken) {
  if (bytes <= kLargestRehearsedTransfer) return false;
  const Region* region = memory_map().find(reinterpret_cast<std::uintptr_t>(to), bytes);
  if (byte == 0 && is_unbroken && region != nullptr && region->device_only()) {
    clear_without_memory(static_cast<char*>(to), bytes);
  } else {
    rehearsal_left_gaps = true;
  }
  return true;
}

void note_memory_open_to_host() { host_reaches_device = true; }

}  // namespace warpladder_sim
