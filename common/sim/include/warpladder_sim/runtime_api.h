// The common runtime calls. Work runs at once and in the order of the calls, whatever its stream.
// The order that a GPU would promise is followed beside that, to find missing waits.
#pragma once

#include <cstddef>

#include "runtime_types.h"

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaDeviceSynchronize();
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaDeviceReset();
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted);
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaRuntimeGetVersion(int* version);

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);
using cudaHostFn_t = void (*)(void* data);
using cudaStreamCallback_t = void (*)(cudaStream_t stream, cudaError_t status, void* data);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags);

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventQuery(cudaEvent_t event);
/// Always gives zero: the simulator has no model of time.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop);

cudaError_t cudaMalloc(void** pointer, std::size_t bytes);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);
cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* pointer);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr);
cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream = nullptr);
cudaError_t cudaMemset2D(void* to, std::size_t pitch, int byte, std::size_t width,
                         std::size_t height);
cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int byte, std::size_t width,
                              std::size_t height, cudaStream_t stream = nullptr);
cudaError_t cudaMemset(void* to, int byte, std::size_t bytes);
cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream = nullptr);

namespace warpladder_sim {
bool make_default_stream_per_thread();
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
inline const bool default_stream_is_per_thread = make_default_stream_per_thread();
#endif

cudaError_t allocate(void** pointer, std::size_t bytes, cudaMemoryType type);
cudaError_t allocate_in_stream(void** pointer, std::size_t bytes, cudaStream_t stream);

template <typename T>
cudaError_t allocate(T** pointer, std::size_t bytes, cudaMemoryType type) {
  void* memory = nullptr;
  const cudaError_t status = allocate(&memory, bytes, type);
  *pointer = static_cast<T*>(memory);
  return status;
}
}  // namespace warpladder_sim

template <typename T>
cudaError_t cudaMalloc(T** pointer, std::size_t bytes) {
  return warpladder_sim::allocate(pointer, bytes, cudaMemoryTypeDevice);
}
template <typename T>
cudaError_t cudaMallocManaged(T** pointer, std::size_t bytes, unsigned /*flags*/ = 0) {
  return warpladder_sim::allocate(pointer, bytes, cudaMemoryTypeManaged);
}
template <typename T>
cudaError_t cudaMallocHost(T** pointer, std::size_t bytes, unsigned /*flags*/ = 0) {
  return warpladder_sim::allocate(pointer, bytes, cudaMemoryTypeHost);
}
template <typename T>
cudaError_t cudaHostAlloc(T** pointer, std::size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}
template <typename T>
[[gnu::always_inline]] inline cudaError_t cudaMallocAsync(T** pointer, std::size_t bytes,
                                                          cudaStream_t stream) {
  void* memory = nullptr;
  const cudaError_t status = warpladder_sim::allocate_in_stream(&memory, bytes, stream);
  *pointer = static_cast<T*>(memory);
  return status;
}
template <typename T>
cudaError_t cudaMallocPitch(T** pointer, std::size_t* pitch, std::size_t width, std::size_t rows) {
  *pitch = (width + 511) / 512 * 512;
  return cudaMalloc(pointer, *pitch * rows);
}
template <typename T>
cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned /*flags*/) {
  *device = static_cast<T*>(host);
  return cudaSuccess;
}

template <typename T>
cudaError_t cudaGetSymbolAddress(void** address, const T& symbol) {
  *address = const_cast<void*>(static_cast<const volatile void*>(&symbol));
  return cudaSuccess;
}

// Inlined, so that a finding names the caller's line.
template <typename T>
[[gnu::always_inline]] inline cudaError_t cudaMemcpyToSymbol(
    const T& symbol, const void* from, std::size_t bytes, std::size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  void* address = nullptr;
  cudaGetSymbolAddress(&address, symbol);
  return cudaMemcpy(static_cast<char*>(address) + offset, from, bytes, kind);
}
template <typename T>
[[gnu::always_inline]] inline cudaError_t cudaMemcpyToSymbolAsync(
    const T& symbol, const void* from, std::size_t bytes, std::size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr) {
  void* address = nullptr;
  cudaGetSymbolAddress(&address, symbol);
  return cudaMemcpyAsync(static_cast<char*>(address) + offset, from, bytes, kind, stream);
}
template <typename T>
[[gnu::always_inline]] inline cudaError_t cudaMemcpyFromSymbol(
    void* to, const T& symbol, std::size_t bytes, std::size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  void* address = nullptr;
  cudaGetSymbolAddress(&address, symbol);
  return cudaMemcpy(to, static_cast<char*>(address) + offset, bytes, kind);
}
template <typename T>
[[gnu::always_inline]] inline cudaError_t cudaMemcpyFromSymbolAsync(
    void* to, const T& symbol, std::size_t bytes, std::size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = nullptr) {
  void* address = nullptr;
  cudaGetSymbolAddress(&address, symbol);
  return cudaMemcpyAsync(to, static_cast<char*>(address) + offset, bytes, kind, stream);
}
