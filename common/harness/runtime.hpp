// Errors, owners for device memory, streams and events, and copies to and from the device.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace ladder {

class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t status, const std::string& action)
      : std::runtime_error(action + ": " + cudaGetErrorString(status)), status_(status) {}

  [[nodiscard]] cudaError_t status() const noexcept { return status_; }

 private:
  cudaError_t status_;
};

inline void check(cudaError_t status, const char* action = "launching") {
  if (status == cudaSuccess) return;
  // The exception carries the error from here on, so the next launch must not find it again.
  static_cast<void>(cudaGetLastError());
  throw CudaError(status, action);
}

struct FreeOnDevice {
  void operator()(void* memory) const noexcept { cudaFree(memory); }
};

template <typename T>
using DeviceMemory = std::unique_ptr<T, FreeOnDevice>;

template <typename T>
DeviceMemory<T> allocate(std::size_t count) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(T)), "allocating device memory");
  return DeviceMemory<T>(static_cast<T*>(memory));
}

using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, cudaError_t (*)(cudaStream_t)>;
using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, cudaError_t (*)(cudaEvent_t)>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream), "creating a stream");
  return {stream, cudaStreamDestroy};
}

inline Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return {event, cudaEventDestroy};
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "finding the current device");
  return device;
}

inline unsigned device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, current_device()), "reading a device attribute");
  return static_cast<unsigned>(value);
}

/// Never zero: an empty input still needs a block, if only to write its result.
inline unsigned blocks_for(std::size_t count, unsigned per_block) {
  return static_cast<unsigned>(std::max<std::size_t>(1, (count + per_block - 1) / per_block));
}

/// How many blocks of this size the whole GPU holds at once.
inline unsigned blocks_that_fit(unsigned block_size) {
  return device_attribute(cudaDevAttrMultiProcessorCount) *
         (device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / block_size);
}

template <typename T>
void upload(T* device, const T* host, std::size_t count) {
  check(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice), "copying to the GPU");
}

template <typename T>
void download(T* host, const T* device, std::size_t count) {
  check(cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost),
        "copying from the GPU");
}

template <typename T>
T download(const T* device) {
  T value{};
  download(&value, device, 1);
  return value;
}

/// Each byte of a value that no right answer has: NaN for floats, about -2^31 for integers.
template <typename T>
inline constexpr int kPoison = std::is_integral_v<T> ? 0x80 : 0xff;

template <typename T>
void poison(T* device, std::size_t count, cudaStream_t stream) {
  check(cudaMemsetAsync(device, kPoison<T>, count * sizeof(T), stream), "poisoning memory");
}

}  // namespace ladder
