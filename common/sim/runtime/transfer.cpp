// The rules are those of "API synchronization behavior" in NVIDIA's reference for the runtime.
// Where its editions differ, a call waits if any of them says so.
#include "runtime/transfer.hpp"

#include <utility>

#include "runtime/report.hpp"
#include "runtime/settings.hpp"
#include "waits/backlog.hpp"

namespace warpladder_sim {
namespace {

enum class Memory { kDevice, kManaged, kPinned, kPageable };

Memory memory_at(const void* pointer) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const Region* region = memory_map().find(address, 1);
  if (region == nullptr) return Memory::kPageable;
  if (region->type == cudaMemoryTypeManaged) return Memory::kManaged;
  if (region->open_to_host()) return Memory::kPinned;
  const bool on_device = region->device_only() || MemoryMap::is_marked_variable(address);
  return on_device ? Memory::kDevice : Memory::kPageable;
}

/// The calls of cudaMemcpy that have left bytes in the driver's buffer.
Knowledge& staged_copies() {
  static auto* const copies = new Knowledge;
  return *copies;
}

}  // namespace

void finish_staged_copies() { backlog().host_waits_for(std::exchange(staged_copies(), {})); }

Transfer::Transfer(const TransferCall& call, Rows rows)
    : call_(call),
      rows_(rows),
      stream_(streams()[call.stream.value_or(nullptr)]),
      touches_(backlog().begin(stream_)) {}

/// A call is done with pageable memory by the time that it returns.
void Transfer::add(const void* pointer, std::size_t pitch, Way way) {
  if (!settings().races || memory_at(pointer) == Memory::kPageable) return;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const Region& region = *memory_map().find(address, 1);
  for (std::size_t row = 0; row < rows_.height; ++row) {
    touches_.add_row(region, address + row * pitch, rows_.width, way);
  }
}

void Transfer::enqueue(Origin::Kind kind) {
  const Origin origin{kind, call_.caller, !call_.stream};
  report_missing_wait(backlog().add(stream_, origin, touches_.close(), touches_.changed()));
}

void Transfer::finish_copy(const void* to, const void* from, cudaMemcpyKind kind) {
  const Memory target = memory_at(to);
  const Memory source = memory_at(from);
  const bool is_async = call_.stream.has_value();
  const bool is_staged = !is_async && source == Memory::kPageable;
  if (is_staged) backlog().host_waits_for(stream_);
  enqueue(Origin::Kind::kCopy);
  if (is_staged) staged_copies().add(stream_.past);

  const bool within_host = kind == cudaMemcpyHostToHost ||
                           (source == Memory::kPinned && target == Memory::kPinned) ||
                           (source == Memory::kPageable && target != Memory::kDevice);
  // To the device from pageable memory, it returns once the bytes are in a buffer of the driver's.
  const bool returns_early =
      target == Memory::kDevice && (source == Memory::kDevice || source == Memory::kPageable);
  const bool waits = is_async ? within_host || target == Memory::kPageable : !returns_early;
  if (waits) backlog().host_waits_for(stream_);
}

void Transfer::finish_fill(const void* to) {
  enqueue(Origin::Kind::kFill);
  if (!call_.stream && memory_at(to) != Memory::kDevice) backlog().host_waits_for(stream_);
}

}  // namespace warpladder_sim
