// Checks the host code's own accesses to pinned, registered and managed memory.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "waits/touches.hpp"

namespace warpladder_sim {

/// On for as long as any work that the host has not waited for touches such memory.
class HostWatch {
 public:
  void begin() {
    ++version_;
    ++reasons_;
  }
  void end() { --reasons_; }
  [[nodiscard]] bool is_on() const { return reasons_.load(std::memory_order_relaxed) != 0; }
  /// Goes up whenever an access that was harmless may no longer be.
  [[nodiscard]] std::uint64_t version() const { return version_.load(std::memory_order_relaxed); }

 private:
  std::atomic<unsigned> reasons_{0};
  std::atomic<std::uint64_t> version_{0};
};

inline HostWatch host_watch;

void check_on_host(std::uintptr_t address, std::size_t bytes, Way way);

/// Call before each access by host code.
inline void host_touches(const void* pointer, std::size_t bytes, Way way) {
  if (host_watch.is_on()) check_on_host(reinterpret_cast<std::uintptr_t>(pointer), bytes, way);
}

/// Runs a stream's host function, whose accesses are that stream's work. `caller` enqueued it.
void run_in_stream(cudaStream_t stream, const void* caller, const std::function<void()>& function);

}  // namespace warpladder_sim
