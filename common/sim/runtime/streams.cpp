// The runtime calls for streams and events, and those that wait.
#include "ordering/streams.hpp"

#include "runtime/errors.hpp"
#include "waits/backlog.hpp"
#include "waits/host_watch.hpp"

using namespace warpladder_sim;

namespace {

cudaError_t wait_for(const Knowledge& past) {
  backlog().host_waits_for(past);
  return wait_for_kernels();
}

/// A GPU may give either answer for unfinished work. Saying no once shows up a program that goes on
/// regardless, and saying yes the next time lets one that polls go on.
cudaError_t query(const Knowledge& past, bool& said_not_ready) {
  said_not_ready = !said_not_ready && backlog().has_any_of(past);
  return said_not_ready ? cudaErrorNotReady : wait_for(past);
}

}  // namespace

bool warpladder_sim::make_default_stream_per_thread() {
  streams().make_default_per_thread();
  return true;
}

cudaError_t cudaDeviceSynchronize() {
  const auto lock = lock_device();
  backlog().host_waits_for_all();
  return wait_for_kernels();
}
cudaError_t cudaDeviceReset() {
  const auto lock = lock_device();
  backlog().host_waits_for_all();
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (stream == nullptr) return fail(cudaErrorInvalidValue);
  const auto lock = lock_device();
  const bool blocking = (flags & cudaStreamNonBlocking) == 0;
  *stream =
      streams().create_stream(blocking ? Stream::Kind::kBlocking : Stream::Kind::kNonBlocking);
  return cudaSuccess;
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const auto lock = lock_device();
  streams().destroy(stream);
  return cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto lock = lock_device();
  return wait_for(streams().before_next(streams()[stream]));
}
cudaError_t cudaStreamQuery(cudaStream_t handle) {
  const auto lock = lock_device();
  Stream& stream = streams()[handle];
  return query(streams().before_next(stream), stream.said_not_ready);
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto lock = lock_device();
  streams().wait(streams()[stream], streams()[event].past);
  return cudaSuccess;
}
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  run_in_stream(stream, __builtin_return_address(0), [&] { function(data); });
  return cudaSuccess;
}
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  run_in_stream(stream, __builtin_return_address(0), [&] { callback(stream, cudaSuccess, data); });
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned /*flags*/) {
  if (event == nullptr) return fail(cudaErrorInvalidValue);
  const auto lock = lock_device();
  *event = streams().create_event();
  return cudaSuccess;
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreate(event, flags);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const auto lock = lock_device();
  streams().destroy(event);
  return cudaSuccess;
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t handle) {
  const auto lock = lock_device();
  Stream& stream = streams()[handle];
  streams().wait(stream);
  streams()[event].past = stream.past;
  return cudaSuccess;
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const auto lock = lock_device();
  return wait_for(streams()[event].past);
}
cudaError_t cudaEventQuery(cudaEvent_t handle) {
  const auto lock = lock_device();
  StreamEvent& event = streams()[handle];
  return query(event.past, event.said_not_ready);
}
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t /*start*/, cudaEvent_t /*stop*/) {
  if (milliseconds == nullptr) return fail(cudaErrorInvalidValue);
  *milliseconds = 0;
  return cudaSuccess;
}
