// What happens before the work in each stream. docs/reference/races.md gives the rules.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <unordered_map>

#include "ordering/knowledge.hpp"

namespace warpladder_sim {

/// In a Knowledge, each stream stands where a block does within a launch.
struct Stream {
  enum class Kind { kLegacy, kBlocking, kNonBlocking };

  std::uint32_t number;
  Kind kind;
  Knowledge past = {};  ///< its own work so far, and all that it has been made to wait for
  bool said_not_ready = false;
};

struct StreamEvent {
  Knowledge past;
  bool said_not_ready = false;
};

class Streams {
 public:
  cudaStream_t create_stream(Stream::Kind kind);
  cudaEvent_t create_event();
  void destroy(cudaStream_t handle) { streams_.erase(handle); }
  void destroy(cudaEvent_t handle) { events_.erase(handle); }

  /// A handle that was never made is taken for the default stream, or for an unrecorded event.
  Stream& operator[](cudaStream_t handle);
  StreamEvent& operator[](cudaEvent_t handle) { return events_[handle]; }
  void make_default_per_thread() { default_is_per_thread_ = true; }

  /// All that the stream's next work waits for.
  [[nodiscard]] Knowledge before_next(const Stream& stream) const;
  /// Puts a wait for `earlier` into the stream.
  void wait(Stream& stream, const Knowledge& earlier = {});
  /// Puts work into the stream. Its time is later than that of any other, in whatever stream.
  Moment enqueue(Stream& stream);

  /// Whether the program has made two streams that do not wait for each other.
  [[nodiscard]] bool may_overlap() const { return any_non_blocking_ || blocking_streams_ > 1; }

 private:
  template <typename Handle>
  Handle next_handle();

  Stream legacy_{0, Stream::Kind::kLegacy};
  std::unordered_map<cudaStream_t, Stream> streams_;
  std::unordered_map<cudaEvent_t, StreamEvent> events_;
  Knowledge blocking_;  ///< the pasts of all blocking streams, even destroyed ones
  std::uint32_t handles_ = 0;
  std::uint32_t now_ = 0;
  unsigned blocking_streams_ = 0;
  bool any_non_blocking_ = false;
  bool default_is_per_thread_ = false;
};

/// Never freed: destructors of globals destroy streams.
inline Streams& streams() {
  static auto* const all = new Streams;
  return *all;
}

}  // namespace warpladder_sim
