// The common runtime calls. Work runs at once and in the order of the calls, whatever its stream.
#pragma once

#include <cstddef>

#include "runtime_types.h"

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaDeviceSynchronize();
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*preference*/) { return cudaSuccess; }
cudaError_t cudaDeviceReset();
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaRuntimeGetVersion(int* version);

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags = 0);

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
cudaError_t allocate_for_host_too(void** pointer, std::size_t bytes);
cudaError_t set_kernel_attribute(cudaFuncAttribute attribute, int value);
int resident_blocks_per_multiprocessor(int block_size);
}  // namespace warpladder_sim

template <typename T>
cudaError_t cudaMalloc(T** pointer, std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  *pointer = static_cast<T*>(memory);
  return status;
}

// Host and device share one address space, so managed and pinned memory are the same thing.
template <typename T>
cudaError_t cudaMallocManaged(T** pointer, std::size_t bytes, unsigned /*flags*/ = 0) {
  void* memory = nullptr;
  const cudaError_t status = warpladder_sim::allocate_for_host_too(&memory, bytes);
  *pointer = static_cast<T*>(memory);
  return status;
}
template <typename T>
cudaError_t cudaMallocHost(T** pointer, std::size_t bytes, unsigned /*flags*/ = 0) {
  return cudaMallocManaged(pointer, bytes);
}
template <typename T>
cudaError_t cudaHostAlloc(T** pointer, std::size_t bytes, unsigned /*flags*/) {
  return cudaMallocManaged(pointer, bytes);
}
template <typename T>
cudaError_t cudaMallocAsync(T** pointer, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(pointer, bytes);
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
inline cudaError_t cudaMemAdvise(const void* /*memory*/, std::size_t /*bytes*/,
                                 cudaMemoryAdvise /*advice*/, int /*device*/) {
  return cudaSuccess;
}
inline cudaError_t cudaMemPrefetchAsync(const void* /*memory*/, std::size_t /*bytes*/,
                                        int /*device*/, cudaStream_t /*stream*/ = nullptr) {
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
[[gnu::always_inline]] inline cudaError_t cudaMemcpyFromSymbol(
    void* to, const T& symbol, std::size_t bytes, std::size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  void* address = nullptr;
  cudaGetSymbolAddress(&address, symbol);
  return cudaMemcpy(to, static_cast<char*>(address) + offset, bytes, kind);
}

template <typename Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel /*kernel*/, cudaFuncCache /*preference*/) {
  return cudaSuccess;
}
template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel /*kernel*/, cudaFuncAttribute attribute, int value) {
  return warpladder_sim::set_kernel_attribute(attribute, value);
}
#ifdef __CUDA_ARCH__
template <typename Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, Kernel /*kernel*/) {
  *attributes = {__CUDA_ARCH__ / 10, 10 * cudaDeviceProp{}.major};
  return cudaSuccess;
}
#endif
template <typename Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel /*kernel*/,
                                                          int block_size,
                                                          std::size_t /*shared_bytes*/) {
  *blocks = warpladder_sim::resident_blocks_per_multiprocessor(block_size);
  return cudaSuccess;
}
template <typename Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, Kernel /*kernel*/,
                                               std::size_t /*shared_bytes*/ = 0, int most = 0) {
  *block_size = most > 0 && most < 1024 ? most : 1024;
  const cudaError_t status = cudaDeviceGetAttribute(grid_size, cudaDevAttrMultiProcessorCount, 0);
  *grid_size *= warpladder_sim::resident_blocks_per_multiprocessor(*block_size);
  return status;
}
