// The runtime calls that allocate and free.
#include <unordered_set>

#include "checking/memory_map.hpp"
#include "runtime/errors.hpp"
#include "runtime/host_guard.hpp"
#include "runtime/report.hpp"
#include "runtime/transfer.hpp"
#include "scheduling/rehearsal.hpp"
#include "waits/backlog.hpp"
#include "waits/wording.hpp"

using namespace warpladder_sim;

namespace {

cudaError_t reserve(void** pointer, std::size_t bytes, cudaMemoryType type) {
  const DeviceAtWork at_work;
  if (pointer == nullptr) return fail(cudaErrorInvalidValue);
  *pointer = bytes == 0 ? nullptr : memory_map().allocate(bytes, type);
  return *pointer != nullptr || bytes == 0 ? cudaSuccess : fail(cudaErrorMemoryAllocation);
}

/// The live allocations from cudaMallocAsync.
std::unordered_set<const void*>& pooled() {
  static auto* const all = new std::unordered_set<const void*>;
  return *all;
}

const Region& region_of(const void* allocation) {
  return *memory_map().find(reinterpret_cast<std::uintptr_t>(allocation), 1);
}

Span all_of(const Region& region) { return {region.identity(), region.identity() + region.bytes}; }

/// To allocate or free in a stream counts as changing every byte.
void change_in_stream(const Region& region, cudaStream_t stream, const Origin& origin) {
  Touched touched;
  touched.bytes[kPlainStore].append(all_of(region));
  report_missing_wait(backlog().add(streams()[stream], origin, std::make_shared<Touched>(touched),
                                    touched.bytes[kPlainStore]));
}

/// It waits for the whole device, unless the memory is from cudaMallocAsync.
cudaError_t release(void* pointer, bool pinned) {
  const auto lock = lock_device();
  if (pointer == nullptr) return cudaSuccess;
  if (!pinned && pooled().erase(pointer) == 1) {
    const Region& region = region_of(pointer);
    Span clear;
    const auto clash = backlog().clash_with_host(all_of(region), kPlainStore, clear);
    if (clash && clash->earlier.origin.kind != Origin::Kind::kAllocation) {
      report_missing_wait(missing_wait_on_host(*clash, "this call frees"));
    }
    backlog().forget(region);
  } else {
    backlog().host_waits_for_all();
  }
  return memory_map().release(pointer, pinned) ? cudaSuccess : fail(cudaErrorInvalidValue);
}

}  // namespace

cudaError_t warpladder_sim::allocate(void** pointer, std::size_t bytes, cudaMemoryType type) {
  const auto lock = lock_device();
  finish_staged_copies();
  if (type != cudaMemoryTypeDevice) note_memory_open_to_host();
  return reserve(pointer, bytes, type);
}

cudaError_t warpladder_sim::allocate_in_stream(void** pointer, std::size_t bytes,
                                               cudaStream_t stream) {
  const auto lock = lock_device();
  const cudaError_t status = reserve(pointer, bytes, cudaMemoryTypeDevice);
  if (status != cudaSuccess || bytes == 0) return status;
  pooled().insert(*pointer);
  change_in_stream(region_of(*pointer), stream,
                   {Origin::Kind::kAllocation, __builtin_return_address(0)});
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaFree(void* pointer) { return release(pointer, false); }
cudaError_t cudaFreeHost(void* pointer) { return release(pointer, true); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const auto lock = lock_device();
  const Region* region = memory_map().find(reinterpret_cast<std::uintptr_t>(pointer), 1);
  if (region == nullptr || region->data() != pointer || !region->device_only()) {
    return cudaFree(pointer);
  }
  change_in_stream(*region, stream, {Origin::Kind::kFree, __builtin_return_address(0)});
  backlog().forget(*region);
  pooled().erase(pointer);
  memory_map().release(pointer, false);
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  const auto lock = lock_device();
  if (pointer == nullptr || bytes == 0) return fail(cudaErrorInvalidValue);
  note_memory_open_to_host();
  return memory_map().register_host(pointer, bytes) ? cudaSuccess
                                                    : fail(cudaErrorHostMemoryAlreadyRegistered);
}

cudaError_t cudaHostUnregister(void* pointer) {
  const auto lock = lock_device();
  backlog().host_waits_for_all();
  return memory_map().unregister_host(pointer) ? cudaSuccess
                                               : fail(cudaErrorHostMemoryNotRegistered);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const auto lock = lock_device();
  *attributes = {};
  const Region* region = memory_map().find(reinterpret_cast<std::uintptr_t>(pointer), 1);
  if (region == nullptr) return cudaSuccess;
  attributes->type = region->type;
  if (region->type == cudaMemoryTypeUnregistered) {
    attributes->type = region->name.empty() ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
  }
  attributes->devicePointer = const_cast<void*>(pointer);
  if (attributes->type != cudaMemoryTypeDevice) attributes->hostPointer = attributes->devicePointer;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const auto lock = lock_device();
  *total = MemoryMap::capacity();
  *free = *total - memory_map().allocated_bytes();
  return cudaSuccess;
}
