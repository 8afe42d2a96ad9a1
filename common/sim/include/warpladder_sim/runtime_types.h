// The CUDA runtime's types and constants, with the toolkit's values.
#pragma once

#include <cstddef>

// clang-format off
#define WARPLADDER_SIM_ERRORS(apply) \
  apply(cudaSuccess, 0, "no error") \
  apply(cudaErrorInvalidValue, 1, "invalid argument") \
  apply(cudaErrorMemoryAllocation, 2, "out of memory") \
  apply(cudaErrorInitializationError, 3, "initialization error") \
  apply(cudaErrorCudartUnloading, 4, "driver shutting down") \
  apply(cudaErrorInvalidConfiguration, 9, "invalid configuration argument") \
  apply(cudaErrorInvalidPitchValue, 12, "invalid pitch argument") \
  apply(cudaErrorInvalidSymbol, 13, "invalid device symbol") \
  apply(cudaErrorInvalidDevicePointer, 17, "invalid device pointer") \
  apply(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction") \
  apply(cudaErrorInsufficientDriver, 35, "the driver is too old") \
  apply(cudaErrorInvalidDeviceFunction, 98, "invalid device function") \
  apply(cudaErrorNoDevice, 100, "no device") \
  apply(cudaErrorInvalidDevice, 101, "invalid device ordinal") \
  apply(cudaErrorNoKernelImageForDevice, 209, "no kernel image for the device") \
  apply(cudaErrorUnsupportedPtxVersion, 222, "unsupported PTX version") \
  apply(cudaErrorInvalidResourceHandle, 400, "invalid resource handle") \
  apply(cudaErrorNotReady, 600, "device not ready") \
  apply(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
  apply(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
  apply(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated") \
  apply(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled") \
  apply(cudaErrorAssert, 710, "device-side assert triggered") \
  apply(cudaErrorHostMemoryAlreadyRegistered, 712, "the memory is already registered") \
  apply(cudaErrorHostMemoryNotRegistered, 713, "the memory is not registered") \
  apply(cudaErrorMisalignedAddress, 716, "misaligned address") \
  apply(cudaErrorLaunchFailure, 719, "unspecified launch failure") \
  apply(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch") \
  apply(cudaErrorNotSupported, 801, "operation not supported") \
  apply(cudaErrorInvalidClusterSize, 912, "invalid cluster size") \
  apply(cudaErrorUnknown, 999, "unknown error")
// clang-format on

#define WARPLADDER_SIM_ENUMERATOR(name, value, text) name = (value),
enum cudaError { WARPLADDER_SIM_ERRORS(WARPLADDER_SIM_ENUMERATOR) };
#undef WARPLADDER_SIM_ENUMERATOR
using cudaError_t = cudaError;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};

// Each attribute, and the field of cudaDeviceProp that holds it.
// clang-format off
#define WARPLADDER_SIM_ATTRIBUTES(apply) \
  apply(cudaDevAttrMaxThreadsPerBlock, 1, maxThreadsPerBlock) \
  apply(cudaDevAttrMaxBlockDimX, 2, maxThreadsDim[0]) \
  apply(cudaDevAttrMaxBlockDimY, 3, maxThreadsDim[1]) \
  apply(cudaDevAttrMaxBlockDimZ, 4, maxThreadsDim[2]) \
  apply(cudaDevAttrMaxGridDimX, 5, maxGridSize[0]) \
  apply(cudaDevAttrMaxGridDimY, 6, maxGridSize[1]) \
  apply(cudaDevAttrMaxGridDimZ, 7, maxGridSize[2]) \
  apply(cudaDevAttrMaxSharedMemoryPerBlock, 8, sharedMemPerBlock) \
  apply(cudaDevAttrTotalConstantMemory, 9, totalConstMem) \
  apply(cudaDevAttrWarpSize, 10, warpSize) \
  apply(cudaDevAttrMaxPitch, 11, memPitch) \
  apply(cudaDevAttrMaxRegistersPerBlock, 12, regsPerBlock) \
  apply(cudaDevAttrClockRate, 13, clockRate) \
  apply(cudaDevAttrTextureAlignment, 14, textureAlignment) \
  apply(cudaDevAttrGpuOverlap, 15, deviceOverlap) \
  apply(cudaDevAttrMultiProcessorCount, 16, multiProcessorCount) \
  apply(cudaDevAttrKernelExecTimeout, 17, kernelExecTimeoutEnabled) \
  apply(cudaDevAttrIntegrated, 18, integrated) \
  apply(cudaDevAttrCanMapHostMemory, 19, canMapHostMemory) \
  apply(cudaDevAttrComputeMode, 20, computeMode) \
  apply(cudaDevAttrConcurrentKernels, 31, concurrentKernels) \
  apply(cudaDevAttrEccEnabled, 32, ECCEnabled) \
  apply(cudaDevAttrPciBusId, 33, pciBusID) \
  apply(cudaDevAttrPciDeviceId, 34, pciDeviceID) \
  apply(cudaDevAttrMemoryClockRate, 36, memoryClockRate) \
  apply(cudaDevAttrGlobalMemoryBusWidth, 37, memoryBusWidth) \
  apply(cudaDevAttrL2CacheSize, 38, l2CacheSize) \
  apply(cudaDevAttrMaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor) \
  apply(cudaDevAttrAsyncEngineCount, 40, asyncEngineCount) \
  apply(cudaDevAttrUnifiedAddressing, 41, unifiedAddressing) \
  apply(cudaDevAttrPciDomainId, 50, pciDomainID) \
  apply(cudaDevAttrMaxTexture1DLinearWidth, 69, maxTexture1DLinear) \
  apply(cudaDevAttrComputeCapabilityMajor, 75, major) \
  apply(cudaDevAttrComputeCapabilityMinor, 76, minor) \
  apply(cudaDevAttrMaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor) \
  apply(cudaDevAttrMaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor) \
  apply(cudaDevAttrManagedMemory, 83, managedMemory) \
  apply(cudaDevAttrPageableMemoryAccess, 88, pageableMemoryAccess) \
  apply(cudaDevAttrConcurrentManagedAccess, 89, concurrentManagedAccess) \
  apply(cudaDevAttrCooperativeLaunch, 95, cooperativeLaunch) \
  apply(cudaDevAttrMaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin) \
  apply(cudaDevAttrMaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor) \
  apply(cudaDevAttrMemoryPoolsSupported, 115, memoryPoolsSupported) \
  apply(cudaDevAttrClusterLaunch, 120, clusterLaunch)
// clang-format on

#define WARPLADDER_SIM_ENUMERATOR(name, value, field) name = (value),
enum cudaDeviceAttr { WARPLADDER_SIM_ATTRIBUTES(WARPLADDER_SIM_ENUMERATOR) };
#undef WARPLADDER_SIM_ENUMERATOR

enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess,
};

enum cudaMemoryType {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged,
};

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
};

enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14,
};

/// Only nvcc knows what a kernel needs, so those fields are zero.
struct cudaFuncAttributes {
  int ptxVersion;
  int binaryVersion;
  int maxThreadsPerBlock = 1024;
  int numRegs = 0;
  std::size_t sharedSizeBytes = 0;
  std::size_t constSizeBytes = 0;
  std::size_t localSizeBytes = 0;
};

/// There is no clock, cache or bus here, so the fields that describe them are zero.
struct cudaDeviceProp {
  char name[256] = "Warp Ladder simulator";
  std::size_t totalGlobalMem = std::size_t{16} << 30;
  std::size_t totalConstMem = std::size_t{64} << 10;
  std::size_t sharedMemPerBlock = std::size_t{48} << 10;
  std::size_t sharedMemPerBlockOptin = std::size_t{227} << 10;
  std::size_t sharedMemPerMultiprocessor = std::size_t{228} << 10;
  std::size_t textureAlignment = 512;
  std::size_t memPitch = 2147483647;
  int maxTexture1DLinear = 1 << 28;
  int regsPerBlock = 65536;
  int regsPerMultiprocessor = 65536;
  int warpSize = 32;
  int maxThreadsPerBlock = 1024;
  int maxThreadsDim[3] = {1024, 1024, 64};
  int maxGridSize[3] = {2147483647, 65535, 65535};
  int maxThreadsPerMultiProcessor = 2048;
  int maxBlocksPerMultiProcessor = 32;
  int multiProcessorCount = 0;
  int major = 9;
  int minor = 0;
  int clusterLaunch = 1;
  int managedMemory = 1;
  int canMapHostMemory = 1;
  int unifiedAddressing = 1;
  int cooperativeLaunch = 1;
  int concurrentKernels = 1;
  int concurrentManagedAccess = 1;
  int deviceOverlap = 1;
  int asyncEngineCount = 2;
  int memoryPoolsSupported = 1;
  int streamPrioritiesSupported = 1;
  int maxTexture1D = 131072;
  int maxTexture2D[2] = {131072, 65536};
  int maxTexture3D[3] = {16384, 16384, 16384};
  int maxTexture1DLayered[2] = {32768, 2048};
  int maxTexture2DLayered[3] = {32768, 32768, 2048};
  int computeMode = cudaComputeModeDefault;
  int kernelExecTimeoutEnabled = 0;
  int pageableMemoryAccess = 0;
  int pageableMemoryAccessUsesHostPageTables = 0;
  int isMultiGpuBoard = 0;
  int tccDriver = 0;
  int pciBusID = 0;
  int pciDeviceID = 0;
  int pciDomainID = 0;
  int integrated = 0;
  int ECCEnabled = 0;
  int l2CacheSize = 0;
  int clockRate = 0;
  int memoryClockRate = 0;
  int memoryBusWidth = 0;
};

struct CUstream_st;
struct CUevent_st;
using cudaStream_t = CUstream_st*;
using cudaEvent_t = CUevent_st*;

#define cudaStreamLegacy (reinterpret_cast<cudaStream_t>(1))
#define cudaStreamPerThread (reinterpret_cast<cudaStream_t>(2))
inline constexpr unsigned cudaStreamDefault = 0;
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventDefault = 0;
inline constexpr unsigned cudaEventBlockingSync = 1;
inline constexpr unsigned cudaEventDisableTiming = 2;
inline constexpr unsigned cudaHostAllocDefault = 0;
inline constexpr unsigned cudaHostAllocPortable = 1;
inline constexpr unsigned cudaHostAllocMapped = 2;
inline constexpr unsigned cudaHostAllocWriteCombined = 4;
inline constexpr unsigned cudaHostRegisterDefault = 0;
inline constexpr unsigned cudaHostRegisterPortable = 1;
inline constexpr unsigned cudaHostRegisterMapped = 2;
inline constexpr unsigned cudaMemAttachGlobal = 1;
inline constexpr unsigned cudaMemAttachHost = 2;
inline constexpr unsigned cudaMemAttachSingle = 4;
inline constexpr int cudaCpuDeviceId = -1;
