#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <warpladder/detail/target.hpp>
#include <warpladder/detail/workspace_layout.hpp>

namespace warpladder {
namespace detail {

struct WorkspaceLayout;

/// The status goes to the caller by return value, so the next launch must not find it again.
WARPLADDER_HIDDEN inline cudaError_t reported(cudaError_t status) {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
  return status;
}

}  // namespace detail

/// Device scratch memory for the library's calls. Make one, then reuse it.
///
/// It belongs to the device that is current when it is made. Calls that share a workspace must
/// not overlap, so give each stream its own.
class Workspace {
 public:
  /// Enough for any reduction, plus `extra_bytes` for a call that has a `..._scratch_bytes`
  /// function. Allocates, and waits until the memory is ready for use on any stream.
  WARPLADDER_HIDDEN explicit Workspace(std::size_t extra_bytes = 0) {
    allocate(extra_bytes, Source::kDevice, cudaStreamPerThread);
    if (memory_) clear(cudaStreamPerThread);
    if (status_ == cudaSuccess) {
      status_ = detail::reported(cudaStreamSynchronize(cudaStreamPerThread));
    }
  }

  /// How much memory `over` needs for a workspace with these extra bytes.
  WARPLADDER_HIDDEN static constexpr std::size_t bytes_for(std::size_t extra_bytes = 0) {
    constexpr std::size_t kFixed = detail::kExtraAt + detail::kWorkspaceAlignment - 1;
    return extra_bytes < SIZE_MAX - kFixed ? kFixed + extra_bytes : SIZE_MAX;
  }

  /// Over device memory that the caller owns, at any alignment and with anything in it. It is
  /// cleared in the order of `stream`, and nothing waits. The caller leaves it alone from then on,
  /// until the last call that uses the workspace has run.
  WARPLADDER_HIDDEN static Workspace over(void* memory, std::size_t bytes,
                                          cudaStream_t stream = nullptr) {
    Workspace workspace = borrowing(memory, bytes);
    if (workspace.memory_) workspace.clear(stream);
    return workspace;
  }

  /// Why it cannot be used, if it cannot. Any call that is given it returns this too.
  [[nodiscard]] WARPLADDER_HIDDEN cudaError_t status() const noexcept {
    return status_ == cudaSuccess && !memory_ ? cudaErrorInvalidValue : status_;
  }

  /// The device memory in use, in bytes.
  [[nodiscard]] WARPLADDER_HIDDEN std::size_t bytes() const noexcept {
    return memory_ ? detail::kExtraAt + extra_bytes_ : 0;
  }

 private:
  friend struct detail::WorkspaceLayout;

  enum class Source { kCaller, kDevice, kPool, kDeviceForOneCall };

  struct GiveBack {
    Source source;
    cudaStream_t stream;

    WARPLADDER_HIDDEN void operator()(std::byte* memory) const noexcept {
      if (source == Source::kCaller) return;
      if (source == Source::kDeviceForOneCall) detail::reported(cudaStreamSynchronize(stream));
      detail::reported(source == Source::kPool ? cudaFreeAsync(memory, stream) : cudaFree(memory));
    }
  };

  struct Unusable {};
  Workspace(Unusable, cudaError_t status) : status_(status) {}

  WARPLADDER_HIDDEN void allocate(std::size_t extra_bytes, Source source, cudaStream_t stream) {
    const std::size_t total = detail::kExtraAt + extra_bytes;
    if (total < extra_bytes) return;
    void* memory = nullptr;
    if (source == Source::kPool) {
      status_ = detail::reported(cudaMallocAsync(&memory, total, stream));
      // Some devices have no memory pools, such as a fraction of a virtual GPU.
      if (status_ == cudaErrorNotSupported) source = Source::kDeviceForOneCall;
    }
    if (source != Source::kPool) status_ = detail::reported(cudaMalloc(&memory, total));
    if (status_ != cudaSuccess) return;
    memory_ = {static_cast<std::byte*>(memory), {source, stream}};
    extra_bytes_ = extra_bytes;
  }

  WARPLADDER_HIDDEN static Workspace borrowing(void* memory, std::size_t bytes) {
    if (memory == nullptr || bytes < bytes_for()) return {Unusable{}, cudaErrorInvalidValue};
    const std::size_t gap =
        (0 - reinterpret_cast<std::uintptr_t>(memory)) % detail::kWorkspaceAlignment;
    Workspace workspace(Unusable{}, cudaSuccess);
    workspace.memory_.reset(static_cast<std::byte*>(memory) + gap);
    workspace.extra_bytes_ = bytes - bytes_for();
    return workspace;
  }

  WARPLADDER_HIDDEN void clear(cudaStream_t stream) {
    status_ = detail::reported(cudaMemsetAsync(memory_.get() + detail::kTicketsAt, 0,
                                               bytes() - detail::kTicketsAt, stream));
  }

  std::unique_ptr<std::byte, GiveBack> memory_{nullptr, {Source::kCaller, nullptr}};
  std::size_t extra_bytes_ = 0;
  cudaError_t status_ = cudaErrorMemoryAllocation;
};

namespace detail {

struct WARPLADDER_HIDDEN WorkspaceLayout {
  /// For one call on `stream`: made and freed in stream order, so nothing waits. Unless it `clears`
  /// it, it is only plain memory.
  static Workspace temporary(std::size_t extra_bytes, cudaStream_t stream, bool clears = true) {
    Workspace workspace(Workspace::Unusable{}, cudaErrorMemoryAllocation);
    workspace.allocate(extra_bytes, Workspace::Source::kPool, stream);
    if (clears && workspace.memory_) workspace.clear(stream);
    return workspace;
  }

  /// The one that `Workspace::over` made of this memory, if only the library has used it since.
  static Workspace reopen(void* memory, std::size_t bytes) {
    return Workspace::borrowing(memory, bytes);
  }

  static cudaError_t ready(const Workspace& workspace, std::size_t extra_bytes) {
    if (workspace.status() != cudaSuccess) return workspace.status();
    return extra_bytes <= workspace.extra_bytes_ ? cudaSuccess : cudaErrorInvalidValue;
  }

  static unsigned long long* tickets(Workspace& workspace) {
    return at<unsigned long long>(workspace, kTicketsAt);
  }

  static unsigned* arrivals(Workspace& workspace) { return at<unsigned>(workspace, kCountersAt); }

  /// The same counters, for a kernel that keeps other state in them. It must leave them zero.
  template <typename State>
  static State* zeroed(Workspace& workspace) {
    static_assert(sizeof(State) <= kCounters * sizeof(unsigned));
    return at<State>(workspace, kCountersAt);
  }

  template <typename Value>
  static Value* partials(Workspace& workspace) {
    static_assert(sizeof(Value) <= 256, "the result type may take at most 256 bytes");
    return at<Value>(workspace, 0);
  }

  /// Aligned to 256 bytes. The scans tell their own words from stale ones by a tag, so any other
  /// call must leave zeros wherever it has written, or words that no tag can match.
  template <typename Value>
  static Value* extra(Workspace& workspace) {
    return at<Value>(workspace, kExtraAt);
  }

 private:
  template <typename Value>
  static Value* at(Workspace& workspace, std::size_t offset) {
    return reinterpret_cast<Value*>(workspace.memory_.get() + offset);
  }
};

}  // namespace detail
}  // namespace warpladder
