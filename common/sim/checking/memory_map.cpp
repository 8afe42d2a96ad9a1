#include "checking/memory_map.hpp"

#include <cuda_runtime.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <iterator>
#include <new>
#include <optional>
#include <utility>

#include "scheduling/rehearsal.hpp"
#include "source/symbols.hpp"

namespace {
// The compiler step (hooks/instrument.py) starts each marked variable on a multiple of this.
constexpr std::uintptr_t kVariableSpacing = 65536;
constexpr std::size_t kMostDynamicShared = cudaDeviceProp{}.sharedMemPerBlockOptin;
}  // namespace

// The linker provides these names. A section is absent if the program has no such variable.
extern "C" {
[[gnu::weak]] extern const char __start_warpladder_sim_shared, __stop_warpladder_sim_shared;
[[gnu::weak]] extern const char __start_warpladder_sim_global, __stop_warpladder_sim_global;
[[gnu::weak]] extern const char __start_warpladder_sim_managed, __stop_warpladder_sim_managed;
[[gnu::weak]] extern const char __start_warpladder_sim_constant, __stop_warpladder_sim_constant;

/// Every `extern __shared__` array is another name for this one.
alignas(kVariableSpacing) char warpladder_sim_dynamic_shared[kMostDynamicShared + kVariableSpacing];
}

namespace warpladder_sim {
namespace {

constexpr std::size_t kMargin = std::size_t{16} << 20;
constexpr std::size_t kRememberedFrees = 256;
constexpr std::uintptr_t kFirstLineage = std::uintptr_t{1} << 63;
constexpr int kLineageBits = 36;  // no allocation is larger

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool between(std::uintptr_t address, const char* start, const char* stop) {
  return address >= address_of(start) && address < address_of(stop);
}

bool is_managed_variable(std::uintptr_t address) {
  return between(address, &__start_warpladder_sim_managed, &__stop_warpladder_sim_managed);
}

std::optional<Space> space_of(std::uintptr_t address) {
  if (between(address, &__start_warpladder_sim_shared, &__stop_warpladder_sim_shared)) {
    return Space::kShared;
  }
  if (between(address, &__start_warpladder_sim_global, &__stop_warpladder_sim_global) ||
      is_managed_variable(address)) {
    return Space::kGlobal;
  }
  if (between(address, &__start_warpladder_sim_constant, &__stop_warpladder_sim_constant)) {
    return Space::kConstant;
  }
  return std::nullopt;
}

}  // namespace

std::string Region::describe() const {
  const std::string size = std::to_string(bytes) + " bytes";
  if (name.empty()) return (freed ? "a freed allocation of " : "an allocation of ") + size;
  const char* kind = space == Space::kShared     ? "shared"
                     : space == Space::kConstant ? "constant"
                                                 : "device";
  return std::string("the ") + kind + " variable `" + name + "` (" + size + ")";
}

std::string Region::describe_byte(std::uintptr_t address) const {
  return "byte " + std::to_string(static_cast<std::intptr_t>(address - base)) + " of " + describe();
}

MemoryMap::MemoryMap() {
  const std::uintptr_t base = address_of(warpladder_sim_dynamic_shared);
  regions_[base] = {base, 0, Space::kShared, "extern __shared__"};
}

const Region& MemoryMap::dynamic_shared() const {
  return regions_.at(address_of(warpladder_sim_dynamic_shared));
}

void MemoryMap::resize_dynamic_shared(std::size_t bytes) {
  regions_.at(address_of(warpladder_sim_dynamic_shared)).bytes = bytes;
}

bool MemoryMap::is_dynamic_shared(const Region& region) {
  return region.base == address_of(warpladder_sim_dynamic_shared);
}

bool MemoryMap::is_marked_variable(std::uintptr_t address) { return space_of(address).has_value(); }

/// A rehearsal uses none of it, so it can have an H100's.
std::size_t MemoryMap::capacity() {
  return is_rehearsal() ? std::size_t{80} << 30 : cudaDeviceProp{}.totalGlobalMem;
}

void* MemoryMap::allocate(std::size_t bytes, cudaMemoryType type) {
  const bool on_device = type == cudaMemoryTypeDevice;
  if (bytes > capacity() - allocated_bytes_) return nullptr;
  void* mapping = mmap(nullptr, bytes + 2 * kMargin, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  madvise(mapping, bytes + 2 * kMargin, MADV_NOHUGEPAGE);  // a small array must stay small
  char* memory = static_cast<char*>(mapping) + kMargin;
  Region& region = regions_[address_of(memory)];
  region = {address_of(memory), bytes, Space::kGlobal, "", type};
  if (on_device) region.written = static_cast<std::uint8_t*>(std::calloc(bytes / 8 + 1, 1));
  if (type != cudaMemoryTypeHost) allocated_bytes_ += bytes;

  std::set<std::uintptr_t>& vacant = vacant_[bytes];
  region.lineage = vacant.empty() ? kFirstLineage + (++identities_ << kLineageBits)
                                  : vacant.extract(vacant.begin()).value();
  region.changed = UINT64_MAX;
  base_by_identity_[region.lineage] = region.base;
  return memory;
}

const Region* MemoryMap::find_by_identity(std::uintptr_t identity) {
  const auto found = base_by_identity_.find(identity);
  return find(found == base_by_identity_.end() ? identity : found->second, 1);
}

const Region* MemoryMap::find_holding_identity(std::uintptr_t byte) {
  return find_by_identity(byte < kFirstLineage ? byte : byte >> kLineageBits << kLineageBits);
}

MemoryMap::Stretch MemoryMap::stretch_at(std::uintptr_t address) const {
  const auto after = regions_.upper_bound(address);
  const std::uintptr_t next = after == regions_.end() ? UINTPTR_MAX : after->first;
  if (after == regions_.begin()) return {0, next, nullptr};
  const Region& region = std::prev(after)->second;
  const std::uintptr_t end = region.base + region.bytes;
  if (region.holds(address, 1)) return {region.base, end, &region};
  return {region.freed ? region.base : end, next, nullptr};
}

bool MemoryMap::register_host(void* pointer, std::size_t bytes) {
  const std::uintptr_t base = address_of(pointer);
  return regions_.try_emplace(base, Region{base, bytes, Space::kGlobal, ""}).second;
}

bool MemoryMap::unregister_host(void* pointer) {
  const auto found = regions_.find(address_of(pointer));
  if (found == regions_.end() || found->second.type != cudaMemoryTypeUnregistered) return false;
  recent_.fill(nullptr);
  regions_.erase(found);
  return true;
}

const Region& MemoryMap::open_window(const Region& variable, Block& owner) {
  void* mapping = mmap(nullptr, variable.bytes + 2 * kVariableSpacing, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  Region window = variable;
  window.base = address_of(mapping) + kVariableSpacing;
  window.home = &variable;
  window.owner = &owner;
  return regions_[window.base] = window;
}

void MemoryMap::close_window(const Region& window) {
  munmap(window.data() - kVariableSpacing, window.bytes + 2 * kVariableSpacing);
  recent_.fill(nullptr);
  regions_.erase(std::uintptr_t{window.base});
}

void MemoryMap::mark_written(const void* to, std::size_t bytes, const void* from) {
  const Region* target = find(address_of(to), bytes);
  if (target == nullptr || target->written == nullptr) return;
  const Region* source = from == nullptr ? nullptr : find(address_of(from), bytes);
  const bool all = source == nullptr || source->written == nullptr;
  for (std::size_t done = 0; done < bytes; ++done) {
    const std::size_t offset = address_of(to) + done - target->base;
    std::uint8_t& eight = target->written[offset / 8];
    const std::uintptr_t origin = address_of(from) + done;
    if (const std::size_t eights = (bytes - done) / 8;
        offset % 8 == 0 && eights > 0 && (all || origin % 8 == 0)) {
      if (all) std::memset(&eight, 0xff, eights);
      if (!all) std::memmove(&eight, source->written + (origin - source->base) / 8, eights);
      done += 8 * eights - 1;
      continue;
    }
    const unsigned mark = all ? 1 : source->written_in_word(origin) >> origin % 4 & 1;
    eight = (eight & ~(1U << offset % 8)) | mark << offset % 8;
  }
}

void MemoryMap::hide_device_memory(bool hidden) {
  for (const auto& [base, region] : regions_) {
    if (!region.device_only() || region.freed) continue;
    mprotect(region.data(), region.bytes, hidden ? PROT_NONE : PROT_READ | PROT_WRITE);
  }
}

bool MemoryMap::release(void* pointer, bool pinned) {
  const auto found = regions_.find(address_of(pointer));
  if (found == regions_.end() || found->second.freed || !found->second.name.empty()) return false;
  const cudaMemoryType type = found->second.type;
  if (type == cudaMemoryTypeUnregistered || (type == cudaMemoryTypeHost) != pinned) return false;
  found->second.freed = true;
  vacant_[found->second.bytes].insert(found->second.lineage);
  base_by_identity_.erase(found->second.lineage);
  std::free(std::exchange(found->second.written, nullptr));
  if (!pinned) allocated_bytes_ -= found->second.bytes;

  // The addresses stay reserved for a while, so that a use after free is seen for what it is.
  madvise(pointer, found->second.bytes, MADV_DONTNEED);
  freed_.push_back(found->first);
  if (freed_.size() > kRememberedFrees) {
    const Region oldest = regions_.extract(freed_.front()).mapped();
    freed_.pop_front();
    recent_.fill(nullptr);
    munmap(oldest.data() - kMargin, oldest.bytes + 2 * kMargin);
  }
  return true;
}

/// A static variable inside a function needs no mark to live on the device.
void MemoryMap::learn_variable(std::uintptr_t address) {
  const std::optional<Symbol> symbol = symbol_at(address);
  if (!symbol) return;
  const std::optional<Space> space = space_of(address);
  if (!space && !symbol->in_function) return;
  Region variable{symbol->address, symbol->bytes, space.value_or(Space::kGlobal), symbol->name};
  if (is_managed_variable(address)) variable.type = cudaMemoryTypeManaged;
  regions_.try_emplace(symbol->address, variable);
}

const Region* MemoryMap::search(std::uintptr_t address, std::size_t bytes) {
  if (is_read_only_data(address)) return nullptr;
  const auto holder = [&]() -> const Region* {
    const auto after = regions_.upper_bound(address);
    if (after == regions_.begin()) return nullptr;
    const Region& region = std::prev(after)->second;
    return region.holds(address, bytes) ? &region : nullptr;
  };
  if (holder() == nullptr) learn_variable(address);
  const Region* region = holder();
  if (region != nullptr) recent_[next_recent_++ % recent_.size()] = region;
  return region;
}

const Region* MemoryMap::nearest(std::uintptr_t address) {
  const std::uintptr_t slot = address / kVariableSpacing * kVariableSpacing;
  for (const std::uintptr_t start : {address, slot, slot + kVariableSpacing}) {
    if (space_of(start)) learn_variable(start);
  }

  const Region* best = nullptr;
  std::uintptr_t least = kMargin;
  for (const auto& [base, region] : regions_) {
    const std::uintptr_t end = base + region.bytes;
    const std::uintptr_t distance = address < base ? base - address : std::max(address, end) - end;
    // Host variables lie close by, and a pointer to one is no overrun.
    const bool is_adopted = region.name.empty() && region.type == cudaMemoryTypeUnregistered;
    const bool plausible =
        is_adopted ? distance == 0 : region.name.empty() || distance < kVariableSpacing / 2;
    if (plausible && distance < least) {
      best = &region;
      least = distance;
    }
  }
  return best;
}

}  // namespace warpladder_sim
