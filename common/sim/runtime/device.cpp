// The runtime calls that ask about the device.
#include <algorithm>

#include "runtime/errors.hpp"
#include "runtime/settings.hpp"

using namespace warpladder_sim;

namespace {

template <typename T>
cudaError_t give(T* place, const T& value) {
  if (place == nullptr) return fail(cudaErrorInvalidValue);
  *place = value;
  return cudaSuccess;
}

cudaDeviceProp simulated_device() {
  cudaDeviceProp device;
  device.multiProcessorCount = settings().multiprocessors;
  return device;
}

#define RETURN_FIELD(name, value, field) \
  case name:                             \
    return static_cast<int>(device.field);

int attribute_of(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
  switch (attribute) { WARPLADDER_SIM_ATTRIBUTES(RETURN_FIELD) }
  return 0;
}

}  // namespace

int warpladder_sim::resident_blocks_per_multiprocessor(int block_size, std::size_t shared_bytes) {
  const cudaDeviceProp device;
  return std::min({device.maxThreadsPerMultiProcessor / std::max(block_size, 1),
                   static_cast<int>(device.sharedMemPerMultiprocessor / (shared_bytes + 1)),
                   device.maxBlocksPerMultiProcessor});
}

cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaSetDevice(int device) {
  return device == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice);
}
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return give(device, 0);
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return device == 0 && peer == 0 ? give(can, 0) : fail(cudaErrorInvalidDevice);
}
cudaError_t cudaDeviceEnablePeerAccess(int /*peer*/, unsigned /*flags*/) {
  return fail(cudaErrorInvalidDevice);
}
cudaError_t cudaDeviceDisablePeerAccess(int /*peer*/) { return fail(cudaErrorInvalidDevice); }
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = -5;
  return cudaSuccess;
}
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return device == 0 ? give(properties, simulated_device()) : fail(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (device != 0) return fail(cudaErrorInvalidDevice);
  return give(value, attribute_of(simulated_device(), attribute));
}
