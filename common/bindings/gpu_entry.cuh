// Makes a shared library of `kBinding`, which the file that includes this has named. Python has
// chosen the GPU. A call returns a cudaError_t, and leaves the words for it to
// `warpladder_message`.
#pragma once

#include <exception>
#include <string>

#include "host_arrays.hpp"

namespace ladder::bindings {
namespace {

struct Context {
  cudaStream_t stream;
  void* scratch;
  std::size_t scratch_bytes;
  Flag is_kept;  ///< from an earlier call, which left it ready
  unsigned long long kept_for_stream;
};

/// The call returns minus this, having launched nothing.
struct ScratchWanted {
  std::size_t bytes;
};

thread_local std::string message;

/// A graph may run on any stream, and a destroyed stream's handle may go to a new one.
bool may_reuse_scratch(const Context& context) {
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(context.stream, &status), "asking about the stream");
  if (status != cudaStreamCaptureStatusNone) return false;
  unsigned long long stream = 0;
  check(cudaStreamGetId(context.stream, &stream), "asking about the stream");
  return stream == context.kept_for_stream;
}

Workspace workspace_in(const Context& context, std::size_t extra_bytes) {
  const std::size_t bytes = Workspace::bytes_for(extra_bytes);
  if (bytes > context.scratch_bytes || (context.is_kept != 0 && !may_reuse_scratch(context))) {
    throw ScratchWanted{bytes};
  }
  return context.is_kept != 0
             ? detail::WorkspaceLayout::reopen(context.scratch, context.scratch_bytes)
             : Workspace::over(context.scratch, context.scratch_bytes, context.stream);
}

void* borrowed_from(const Context& context, std::size_t bytes) {
  if (bytes > (context.is_kept != 0 ? 0 : context.scratch_bytes)) throw ScratchWanted{bytes};
  return context.scratch;
}

template <typename Work>
std::int64_t status_of(Work work) {
  try {
    work();
    return cudaSuccess;
  } catch (const ScratchWanted& wanted) {
    return -static_cast<std::int64_t>(wanted.bytes);
  } catch (const CudaError& error) {
    message = error.what();
    return error.status();
  } catch (const std::exception& error) {
    message = error.what();
    return cudaErrorUnknown;
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

const char* warpladder_message() { return message.c_str(); }

const char* warpladder_signature() { return (message = signature_of(kBinding)).c_str(); }

std::int64_t warpladder_call(const char* context, const char* words) {
  return status_of([words, own = take<Context>(context)] {
    const auto workspace = [&own](std::size_t bytes) { return workspace_in(own, bytes); };
    const auto borrow = [&own](std::size_t bytes) { return borrowed_from(own, bytes); };
    check(invoke(kBinding, {own.stream, workspace, borrow}, words));
  });
}

std::int64_t warpladder_call_on_host(const HostArray* arrays, int count, const char* words,
                                     int bytes) {
  return status_of([=] { call_on_host(kBinding, arrays, count, std::string(words, bytes)); });
}
}
#pragma GCC visibility pop

}  // namespace ladder::bindings
