// The runtime calls that allocate and free.
#include "checking/memory_map.hpp"
#include "runtime/errors.hpp"
#include "runtime/host_guard.hpp"

using namespace warpladder_sim;

namespace {

cudaError_t release(void* pointer, bool pinned) {
  const auto lock = lock_device();
  if (pointer == nullptr || memory_map().release(pointer, pinned)) return cudaSuccess;
  return fail(cudaErrorInvalidValue);
}

}  // namespace

cudaError_t warpladder_sim::allocate(void** pointer, std::size_t bytes, cudaMemoryType type) {
  const DeviceAtWork at_work;
  if (pointer == nullptr) return fail(cudaErrorInvalidValue);
  *pointer = bytes == 0 ? nullptr : memory_map().allocate(bytes, type);
  return *pointer != nullptr || bytes == 0 ? cudaSuccess : fail(cudaErrorMemoryAllocation);
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  return allocate(pointer, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaFree(void* pointer) { return release(pointer, false); }
cudaError_t cudaFreeHost(void* pointer) { return release(pointer, true); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) { return cudaFree(pointer); }

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
  const auto lock = lock_device();
  if (pointer == nullptr || bytes == 0) return fail(cudaErrorInvalidValue);
  return memory_map().register_host(pointer, bytes) ? cudaSuccess
                                                    : fail(cudaErrorHostMemoryAlreadyRegistered);
}

cudaError_t cudaHostUnregister(void* pointer) {
  const auto lock = lock_device();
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
  *total = cudaDeviceProp{}.totalGlobalMem;
  *free = *total - memory_map().allocated_bytes();
  return cudaSuccess;
}
