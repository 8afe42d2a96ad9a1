#pragma once

#include <cstddef>
#include <optional>
#include <vector>
#include <warpladder/workspace.hpp>

#include "runtime.hpp"

namespace ladder {

/// Lends a stage its temporary device memory.
///
/// The first run allocates; later runs make the same requests and get the same buffers, so no
/// allocation is ever timed. Each buffer has exactly the size asked for, so that a memory
/// checker sees an overrun of one element.
class Scratch {
 public:
  template <typename T>
  T* take(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    if (taken_ == buffers_.size()) buffers_.emplace_back();
    Buffer& buffer = buffers_[taken_++];
    if (buffer.bytes != bytes) buffer = {allocate<std::byte>(bytes), bytes};
    return reinterpret_cast<T*>(buffer.memory.get());
  }

  warpladder::Workspace& workspace(std::size_t extra_bytes = 0) {
    if (!workspace_) check(workspace_.emplace(extra_bytes).status(), "making a workspace");
    return *workspace_;
  }

  /// Starts the next run.
  void rewind() { taken_ = 0; }

  /// Overwrites what the last run left behind. The workspace is the library's own to keep valid.
  void poison(cudaStream_t stream) {
    for (Buffer& buffer : buffers_) ladder::poison(buffer.memory.get(), buffer.bytes, stream);
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = workspace_ ? workspace_->bytes() : 0;
    for (const Buffer& buffer : buffers_) total += buffer.bytes;
    return total;
  }

 private:
  struct Buffer {
    DeviceMemory<std::byte> memory;
    std::size_t bytes = 0;
  };

  std::vector<Buffer> buffers_;
  std::size_t taken_ = 0;
  std::optional<warpladder::Workspace> workspace_;
};

}  // namespace ladder
