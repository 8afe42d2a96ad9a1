// NVTX marks ranges for a profiler. There is none here, so its calls have nothing to do.
#pragma once

#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE static_cast<uint16_t>(sizeof(nvtxEventAttributes_t))

enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED,
};

using nvtxRangeId_t = uint64_t;
using nvtxDomainHandle_t = struct nvtxDomainRegistration_st*;

struct nvtxEventAttributes_t {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  union {
    const char* ascii;
    const wchar_t* unicode;
  } message;
};

#define WARPLADDER_SIM_NVTX(Result, name, ...) \
  inline Result name(__VA_ARGS__) { return Result(); }
#define WARPLADDER_SIM_NVTX_EVENT(Result, name)                             \
  WARPLADDER_SIM_NVTX(Result, nvtx##name, const char*)                      \
  WARPLADDER_SIM_NVTX(Result, nvtx##name##A, const char*)                   \
  WARPLADDER_SIM_NVTX(Result, nvtx##name##W, const wchar_t*)                \
  WARPLADDER_SIM_NVTX(Result, nvtx##name##Ex, const nvtxEventAttributes_t*) \
  WARPLADDER_SIM_NVTX(Result, nvtxDomain##name##Ex, nvtxDomainHandle_t,     \
                      const nvtxEventAttributes_t*)
WARPLADDER_SIM_NVTX_EVENT(void, Mark)
WARPLADDER_SIM_NVTX_EVENT(int, RangePush)
WARPLADDER_SIM_NVTX_EVENT(nvtxRangeId_t, RangeStart)
WARPLADDER_SIM_NVTX(int, nvtxRangePop, )
WARPLADDER_SIM_NVTX(void, nvtxRangeEnd, nvtxRangeId_t)
WARPLADDER_SIM_NVTX(nvtxDomainHandle_t, nvtxDomainCreateA, const char*)
WARPLADDER_SIM_NVTX(void, nvtxDomainDestroy, nvtxDomainHandle_t)
WARPLADDER_SIM_NVTX(int, nvtxDomainRangePop, nvtxDomainHandle_t)
WARPLADDER_SIM_NVTX(void, nvtxDomainRangeEnd, nvtxDomainHandle_t, nvtxRangeId_t)
WARPLADDER_SIM_NVTX(void, nvtxNameCategoryA, uint32_t, const char*)
WARPLADDER_SIM_NVTX(void, nvtxNameOsThread, uint32_t, const char*)
WARPLADDER_SIM_NVTX(void, nvtxNameOsThreadA, uint32_t, const char*)
WARPLADDER_SIM_NVTX(void, nvtxNameCudaDeviceA, int, const char*)
WARPLADDER_SIM_NVTX(void, nvtxNameCudaStreamA, struct CUstream_st*, const char*)
WARPLADDER_SIM_NVTX(void, nvtxNameCudaEventA, struct CUevent_st*, const char*)
#undef WARPLADDER_SIM_NVTX_EVENT
#undef WARPLADDER_SIM_NVTX
