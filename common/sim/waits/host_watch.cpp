#include "waits/host_watch.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/errors.hpp"
#include "runtime/report.hpp"
#include "waits/backlog.hpp"
#include "waits/wording.hpp"

namespace warpladder_sim {
namespace {

struct Callback {
  cudaStream_t stream;
  const void* caller;
  Touches touches;
};
/// On the stack, just above the frames of the host function that this thread is running.
thread_local Callback* callback = nullptr;

void end_callback() {
  Callback& ended = *std::exchange(callback, nullptr);
  host_watch.end();
  report_missing_wait(backlog().add(streams()[ended.stream],
                                    {Origin::Kind::kCallback, ended.caller}, ended.touches.close(),
                                    ended.touches.changed()));
}

/// The callback does something that could tell another host thread to go on. Whether one waits for
/// that is not seen, so the host is taken to, and the rest of the callback is plain host code.
void note_signal() {
  const auto lock = lock_device();
  cudaStream_t stream = callback->stream;
  end_callback();
  backlog().host_waits_for(streams()[stream]);
}

bool is_callbacks_local(std::uintptr_t address) {
  return address >= reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) &&
         address < reinterpret_cast<std::uintptr_t>(callback);
}

/// Where this thread has found accesses to be harmless, so that most need no lock and no search.
struct Harmless {
  std::uint64_t version;
  std::array<std::array<Span, 8>, kWays.size()> spans;
  unsigned next;
};
thread_local Harmless harmless{};

/// Gives the addresses around the access for which the answer is the same.
Span check_in(const Region& region, Span bytes, Way way) {
  const std::uintptr_t shift = region.identity() - region.base;
  // To poll a volatile or atomic flag is a way to wait, for whatever kind of store sets it.
  const bool polls = way == kStrongLoad;
  for (bool reported = false;;) {
    Span clear{region.identity(), region.identity() + region.bytes};
    const auto clash = backlog().clash_with_host({bytes.begin + shift, bytes.end + shift},
                                                 polls ? kPlainLoad : way, clear);
    if (!clash) return {clear.begin - shift, clear.end - shift};
    if (!polls && !std::exchange(reported, true)) {
      report_missing_wait(
          missing_wait_on_host(*clash, is_store(way) ? "the host writes" : "the host reads"));
    }
    backlog().host_waits_for(clash->earlier.past);
  }
}

[[gnu::noinline]] void check_slowly(std::uintptr_t address, std::size_t bytes, Way way) {
  const auto lock = lock_device();
  if (harmless.version != host_watch.version()) harmless = {host_watch.version(), {}, 0};
  const auto [begin, end, region] = memory_map().stretch_at(address);
  Span clear{begin, end};
  const bool shared = region != nullptr && region->open_to_host();
  if (callback != nullptr && is_store(way) && (!shared || is_strong(way))) {
    if (is_callbacks_local(address)) return;
    note_signal();
  }
  if (shared) {
    bytes = std::min(bytes, end - address);
    if (callback != nullptr) return callback->touches.add(*region, address, bytes, way);
    clear = check_in(*region, {address, address + bytes}, way);
  }
  auto& spans = harmless.spans[way];
  spans[harmless.next++ % spans.size()] = clear;
}

}  // namespace

void check_on_host(std::uintptr_t address, std::size_t bytes, Way way) {
  if (harmless.version == host_watch.version()) {
    for (const Span& span : harmless.spans[way]) {
      if (address >= span.begin && address + bytes <= span.end) return;
    }
  }
  if (bytes != 0) check_slowly(address, bytes, way);
}

void run_in_stream(cudaStream_t stream, const void* caller, const std::function<void()>& function) {
  auto lock = lock_device();
  Callback own{stream, caller, backlog().begin(streams()[stream])};
  callback = &own;
  host_watch.begin();
  lock.unlock();  // it may wait for a host thread that needs the device
  function();
  lock.lock();
  if (callback != nullptr) end_callback();
}

// python/warpladder/_sim/hooks/host.py adds the calls of these.
extern "C" void warpladder_sim_host_range(const void* pointer, std::size_t size, std::size_t count,
                                          int stores) {
  host_touches(pointer, size * count, stores != 0 ? kPlainStore : kPlainLoad);
}

extern "C" void warpladder_sim_host_atomic(const void* pointer) {
  host_touches(pointer, 1, kStrongLoad);
}

extern "C" void warpladder_sim_host_signal() {
  if (callback != nullptr) note_signal();
}

}  // namespace warpladder_sim
