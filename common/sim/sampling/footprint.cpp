#include "sampling/footprint.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/report.hpp"
#include "runtime/settings.hpp"

namespace warpladder_sim {
namespace {

std::uint64_t now = 0;
bool misled = false;

const Region* region_at(std::uintptr_t address) { return memory_map().find(address, 1); }

void mislead_host() {
  if (!std::exchange(misled, true)) report_misled_host();
}

void make_incomplete(const Region& region) {
  region.incomplete = true;
  if (!region.device_only()) mislead_host();
}

}  // namespace

Footprint::Footprint() : launch_(++now) {}

void Footprint::add(const Region& region, bool written) {
  (written ? region.written_by : region.read_by) = launch_;
  if (region.space == Space::kShared) return;
  updates_ = updates_ || region.read_by == region.written_by;
  entries_.push_back({region.identity(), written});
}

void Footprint::close(const LaunchRequest& request, bool whole) {
  // Blocks that were left out may write through a pointer that those of the sample never used.
  for (std::size_t index = 0; index < request.argument_count && !whole; ++index) {
    const auto [value, bytes] = request.arguments[index];
    for (std::size_t at = 0; at + sizeof(void*) <= bytes; at += sizeof(void*)) {
      std::uintptr_t pointer = 0;
      std::memcpy(&pointer, static_cast<const char*>(value) + at, sizeof(pointer));
      const Region* region = region_at(pointer);
      if (region != nullptr && region->read_by != launch_) writes(*region);
    }
  }
  if (!whole || reads_incomplete()) mark_writes_incomplete();
  for (const Entry& entry : entries_) {
    const Region* region = memory_map().find_by_identity(entry.identity);
    if (region == nullptr) continue;
    if (entry.written || region->changed > launch_) region->changed = launch_;  // or it is new
  }
}

void Footprint::mark_writes_incomplete() const {
  for (const Entry& entry : entries_) {
    const Region* region = memory_map().find_by_identity(entry.identity);
    if (entry.written && region != nullptr) make_incomplete(*region);
  }
}

bool Footprint::reads_incomplete() const {
  return std::any_of(entries_.begin(), entries_.end(), [](const Entry& entry) {
    const Region* region = memory_map().find_by_identity(entry.identity);
    return !entry.written && region != nullptr && region->incomplete;
  });
}

bool Footprint::is_settled() const {
  return !updates_ && std::all_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    const Region* region = memory_map().find_by_identity(entry.identity);
    return region != nullptr && region->changed <= launch_ && !region->open_to_host();
  });
}

/// Once the host is misled, anything that it sends may have been worked out from incomplete values.
void note_copy(const void* to, const void* from, std::size_t bytes) {
  if (!settings().sampling) return;
  const Region* target = region_at(reinterpret_cast<std::uintptr_t>(to));
  const Region* source =
      from == nullptr ? nullptr : region_at(reinterpret_cast<std::uintptr_t>(from));

  const bool from_host = from != nullptr && (source == nullptr || source->open_to_host());
  const bool complete = !(source != nullptr && source->incomplete) && !(from_host && misled);
  if (!complete && (target == nullptr || target->open_to_host())) mislead_host();
  if (target == nullptr) return;
  note_change(*target);
  if (!complete || bytes == target->bytes) target->incomplete = !complete;
}

void note_change(const Region& region) { region.changed = ++now; }

bool host_is_misled() { return misled; }

}  // namespace warpladder_sim
