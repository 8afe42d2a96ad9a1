// A copy or a fill as work in a stream: the bytes that it touches, and whether its call waits.
#pragma once

#include <cuda_runtime.h>

#include <optional>

#include "waits/work.hpp"

namespace warpladder_sim {

/// `height` rows of `width` bytes. A plain copy or fill has one row.
struct Rows {
  std::size_t width;
  std::size_t height = 1;

  [[nodiscard]] bool empty() const { return width == 0 || height == 0; }
  [[nodiscard]] std::size_t span(std::size_t pitch) const { return (height - 1) * pitch + width; }
};

struct TransferCall {
  const void* caller;
  std::optional<cudaStream_t> stream = std::nullopt;  ///< only the Async calls have one
};

class Transfer {
 public:
  Transfer(const TransferCall& call, Rows rows);

  /// Call these before the bytes are moved.
  void reads(const void* from, std::size_t pitch) { add(from, pitch, kPlainLoad); }
  void writes(const void* to, std::size_t pitch) { add(to, pitch, kPlainStore); }

  /// And one of these after.
  void finish_copy(const void* to, const void* from, cudaMemcpyKind kind);
  void finish_fill(const void* to);

 private:
  void add(const void* pointer, std::size_t pitch, Way way);
  void enqueue(Origin::Kind kind);

  TransferCall call_;
  Rows rows_;
  Stream& stream_;
  Touches touches_;
};

/// For a call that allocates. NVIDIA's guide says that streams do not overlap across one. GPUs do
/// not keep to that for kernels, but NVIDIA's samples count on it for the last bytes of a
/// cudaMemcpy.
void finish_staged_copies();

}  // namespace warpladder_sim
