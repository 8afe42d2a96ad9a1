// The work that the host has not waited for. Nothing else can still race, so the host needs no
// clock: when it waits, the work is forgotten.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "checking/findings.hpp"
#include "waits/work.hpp"

namespace warpladder_sim {

/// Host threads count as one, because what orders them among each other is not seen.
class Backlog {
 public:
  /// For work that is about to run in this stream.
  [[nodiscard]] Touches begin(const Stream& stream) const;
  /// For work that has run. `changed` is as Touches gives it. After a finding, the stream is taken
  /// to have waited, so that one missing wait is reported once.
  [[nodiscard]] std::optional<Finding> add(Stream& stream, const Origin& origin,
                                           std::shared_ptr<const Touched> touched,
                                           const ByteSet& changed = {});

  void host_waits_for(const Knowledge& past);
  void host_waits_for(const Stream& stream) { host_waits_for(streams().before_next(stream)); }
  void host_waits_for_all();
  [[nodiscard]] bool has_any_of(const Knowledge& past) const;

  /// For an access by the host: the latest work that it has to wait for. If there is none, `clear`
  /// is narrowed to bytes around it for which the same holds.
  [[nodiscard]] std::optional<Clash> clash_with_host(Span bytes, Way way, Span& clear) const;
  /// Call before an allocation is freed, since a new one may take over its identity.
  void forget(const Region& region);

 private:
  /// Each stream's latest come first.
  template <typename Visit>
  void for_each_outside(const Knowledge& past, Visit visit) const;
  void keep(Work work);
  void note_gone(const Work& work);

  std::map<std::uint32_t, std::deque<Work>> by_stream_;  ///< none is empty
  std::size_t size_ = 0;
};

inline Backlog& backlog() {
  static auto* const all = new Backlog;
  return *all;
}

}  // namespace warpladder_sim
