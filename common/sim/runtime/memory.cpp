// The runtime calls that copy and fill.
#include <cstring>

#include "checking/memory_map.hpp"
#include "runtime/errors.hpp"
#include "runtime/host_guard.hpp"
#include "runtime/report.hpp"
#include "runtime/transfer.hpp"
#include "sampling/footprint.hpp"
#include "scheduling/rehearsal.hpp"

using namespace warpladder_sim;

namespace {

/// Host memory passes unchecked; a range that starts in device memory must end there.
bool in_bounds(const void* pointer, std::size_t bytes, const void* caller) {
  if (pointer == nullptr) return false;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (memory_map().find(address, bytes) != nullptr) return true;
  const Region* region = memory_map().nearest(address);
  if (region == nullptr || address - region->base > region->bytes) return true;
  report_on_host({&kBadCopy, locate({code_address(caller), 0}),
                  "this call covers " + std::to_string(bytes) + " bytes from byte " +
                      std::to_string(address - region->base) + " of " + region->describe() +
                      ", which is out of bounds"});
  return false;
}

bool on_stated_side(const char* name, const void* pointer, bool said_device, const void* caller) {
  const Region* region = memory_map().find(reinterpret_cast<std::uintptr_t>(pointer), 1);
  if (said_device ? region != nullptr : region == nullptr || !region->device_only()) return true;
  report_on_host({&kWrongDirection, locate({code_address(caller), 0}),
                  std::string("the direction of this copy says that its ") + name + " is on the " +
                      (said_device ? "device" : "host") + ", but it is not"});
  return false;
}

bool direction_fits(const void* to, const void* from, cudaMemcpyKind kind, const void* caller) {
  const bool within_device = kind == cudaMemcpyDeviceToDevice;
  return kind == cudaMemcpyDefault ||
         (on_stated_side("target", to, within_device || kind == cudaMemcpyHostToDevice, caller) &&
          on_stated_side("source", from, within_device || kind == cudaMemcpyDeviceToHost, caller));
}

cudaError_t copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 Rows rows, cudaMemcpyKind kind, const TransferCall& call) {
  const DeviceAtWork at_work;
  const void* caller = call.caller;
  const cudaError_t earlier = wait_for_kernels();
  if (earlier != cudaSuccess || rows.empty()) return earlier;
  if (rows.width > to_pitch || rows.width > from_pitch) return fail(cudaErrorInvalidPitchValue);
  if (!in_bounds(to, rows.span(to_pitch), caller) ||
      !in_bounds(from, rows.span(from_pitch), caller) || !direction_fits(to, from, kind, caller)) {
    return fail(cudaErrorInvalidValue);
  }
  Transfer transfer(call, rows);
  transfer.reads(from, from_pitch);
  transfer.writes(to, to_pitch);
  if (is_rehearsal() && rehearse_copy(to, from, rows.span(to_pitch))) return cudaSuccess;
  for (std::size_t row = 0; row < rows.height; ++row) {
    char* target = static_cast<char*>(to) + row * to_pitch;
    const char* source = static_cast<const char*>(from) + row * from_pitch;
    std::memmove(target, source, rows.width);
    memory_map().mark_written(target, rows.width, source);
  }
  note_copy(to, from, rows.span(to_pitch));
  transfer.finish_copy(to, from, kind);
  return cudaSuccess;
}

cudaError_t fill(void* to, std::size_t pitch, int byte, Rows rows, const TransferCall& call) {
  const DeviceAtWork at_work;
  const void* caller = call.caller;
  if (rows.empty()) return cudaSuccess;
  if (rows.width > pitch || !in_bounds(to, rows.span(pitch), caller)) {
    return fail(cudaErrorInvalidValue);
  }
  if (memory_map().find(reinterpret_cast<std::uintptr_t>(to), 1) == nullptr) {
    report_on_host({&kFillOnHost, locate({code_address(caller), 0}),
                    "this call fills memory that is not on the device"});
    return fail(cudaErrorInvalidValue);
  }
  Transfer transfer(call, rows);
  transfer.writes(to, pitch);
  if (is_rehearsal() && rehearse_fill(to, byte, rows.span(pitch), pitch == rows.width)) {
    return cudaSuccess;
  }
  note_copy(to, nullptr, rows.span(pitch));
  for (std::size_t row = 0; row < rows.height; ++row) {
    std::memset(static_cast<char*>(to) + row * pitch, byte, rows.width);
    memory_map().mark_written(static_cast<char*>(to) + row * pitch, rows.width);
  }
  transfer.finish_fill(to);
  return cudaSuccess;
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return copy(to, bytes, from, bytes, {bytes}, kind, {__builtin_return_address(0)});
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy(to, bytes, from, bytes, {bytes}, kind, {__builtin_return_address(0), stream});
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return copy(to, to_pitch, from, from_pitch, {width, height}, kind, {__builtin_return_address(0)});
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return copy(to, to_pitch, from, from_pitch, {width, height}, kind,
              {__builtin_return_address(0), stream});
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int byte, std::size_t width,
                         std::size_t height) {
  return fill(to, pitch, byte, {width, height}, {__builtin_return_address(0)});
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int byte, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
  return fill(to, pitch, byte, {width, height}, {__builtin_return_address(0), stream});
}

cudaError_t cudaMemset(void* to, int byte, std::size_t bytes) {
  return fill(to, bytes, byte, {bytes}, {__builtin_return_address(0)});
}

cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream) {
  return fill(to, bytes, byte, {bytes}, {__builtin_return_address(0), stream});
}
